#include "signals.hpp"

#include "scheduler.hpp"

#include <cxxabi.h>
#include <new>
#include <pearl/signal_classes.hpp>
#include <stdio.h>
#include <typeinfo>

namespace pearlrt {
namespace {

struct CatalogueEntry {
    SignalNumber number;
    const char* name;
    const std::type_info* type;
};

constexpr CatalogueEntry catalogue[] = {
#define PEARL_SIGNAL(number, name, description) {number, #name, &typeid(name)},
#include <pearl/signals.def>
#undef PEARL_SIGNAL
};

const CatalogueEntry& entryOf(SignalNumber number) {
    for (const CatalogueEntry& entry : catalogue)
        if (entry.number == number)
            return entry;
    return entryOf(sig::InternalSignalsSignal);
}

/// No class of a signal adds a member, so one piece of code can throw them all.
Signal& allocate(SignalNumber number, Site site) {
    Signal& signal = *new (abi::__cxa_allocate_exception(sizeof(Signal))) Signal;
    signal.number = number;
    signal.site = site;
    signal.detail[0] = '\0';
    return signal;
}

[[gnu::noinline]] void logSignal(const Signal& signal) {
    Text text;
    describeSignal(text, signal);
    log(Level::Error, "%s: task %s: %s", signal.site, current->info.name, text.data());
}

// Inlined, since each frame between a throw and its handler takes time to unwind.
[[noreturn, gnu::always_inline]] inline void raise(Signal& signal) {
    if (logLevels != 0)
        logSignal(signal);
    abi::__cxa_throw(&signal, const_cast<std::type_info*>(entryOf(signal.number).type), nullptr);
}

} // namespace

void describeSignal(Text& text, const Signal& signal) {
    text.add("%s (%d)%s%s", entryOf(signal.number).name, signal.number, *signal.detail ? ": " : "",
             signal.detail);
}

void store(Status status, SignalNumber number) {
    if (status.size == 2)
        *static_cast<int16_t*>(status.address) = int16_t(number);
    else if (status.size == 4)
        *static_cast<int32_t*>(status.address) = number;
    else if (status.size == 8)
        *static_cast<int64_t*>(status.address) = number;
}

void induce(SignalNumber number, Site site) { raise(allocate(number, site)); }

void induce(SignalNumber number, Site site, const char* format, ...) {
    Signal& signal = allocate(number, site);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(signal.detail, sizeof signal.detail, format, arguments);
    va_end(arguments);
    raise(signal);
}

void induceHere(SignalNumber number, const char* format, ...) {
    Signal& signal = allocate(number, current->site);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(signal.detail, sizeof signal.detail, format, arguments);
    va_end(arguments);
    raise(signal);
}

void detail::install(HandlerState& state, Handler* handlers, SignalNumber number, int reaction,
                     Status status) {
    int index = 0;
    while (index < state.count && handlers[index].number != number)
        ++index;
    if (index == state.count)
        ++state.count;
    handlers[index] = {int16_t(number), false, reaction, status};
    store(status, 0);
}

bool detail::take(HandlerState& state, Handler* handlers, const Signal& signal) {
    for (SignalNumber number = signal.number; number != 0; number = groupOf(number)) {
        for (int index = 0; index < state.count; ++index) {
            Handler& handler = handlers[index];
            if (handler.number != number || handler.blocked)
                continue;
            store(handler.status, signal.number);
            if (handler.reaction == noReaction)
                return false;
            handler.blocked = true;
            state.running = index;
            state.taken = signal.number;
            state.takenAt = signal.site;
            return true;
        }
    }
    throw;
}

void detail::induceAgain(HandlerState& state, Site site) {
    state.count = 0;
    induce(state.taken, site, "passed on from %s", state.takenAt);
}

} // namespace pearlrt
