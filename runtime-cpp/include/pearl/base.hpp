// Source positions, and the points at which a computing task can lose the processor.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define PEARL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

namespace pearlrt {

/// A source position, as the text "path:line". It must last for the whole run.
using Site = const char*;

/// Microseconds since midnight.
using Clock = int64_t;

/// Microseconds.
using Duration = int64_t;

constexpr Duration millisecond = 1000;
constexpr Duration second = 1000 * millisecond;
constexpr Duration minute = 60 * second;
constexpr Duration hour = 60 * minute;
constexpr Duration day = 24 * hour;

/// The FIXED variable of an RST, or none.
struct Status {
    void* address;
    size_t size;

    Status() = default;
    constexpr Status(decltype(nullptr)) : address(nullptr), size(0) {}
    constexpr Status(void* variable, size_t bytes) : address(variable), size(bytes) {}
    constexpr Status(int16_t* variable) : address(variable), size(2) {}
    constexpr Status(int32_t* variable) : address(variable), size(4) {}
    constexpr Status(int64_t* variable) : address(variable), size(8) {}
};

namespace detail {

/// Set by timers and process signals when the scheduler has work to do.
extern volatile int attention;

/// The lowest stack address for checked frames; the highest address of all while `attention` is set.
extern volatile intptr_t stackLimit;

extern bool logsStatements;

[[gnu::cold]] void attend(Site site);
[[gnu::cold]] void checkStack(size_t frameBytes, Site site);
[[gnu::cold]] void logStatement(Site site);

[[gnu::always_inline, gnu::artificial]] inline intptr_t stackPointer() {
    intptr_t pointer;
#if defined(__x86_64__)
    asm("mov %%rsp, %0" : "=r"(pointer));
#elif defined(__aarch64__)
    asm("mov %0, sp" : "=r"(pointer));
#else
#error "the runtime supports x86-64 and 64-bit ARM"
#endif
    return pointer;
}

} // namespace detail

/// Lets a more urgent task run. Belongs on every backward jump. Induces no signal.
[[gnu::always_inline, gnu::artificial]] inline void poll(Site site) {
    if (PEARL_UNLIKELY(detail::attention))
        detail::attend(site);
}

/// Polls, and induces StackOverflowSignal unless `frameBytes` more fit on the stack.
/// Unchecked frames may use 256 KiB below the limit, so a larger frame is checked before it is entered.
[[gnu::always_inline, gnu::artificial]] inline void enter(size_t frameBytes, Site site) {
    if (PEARL_UNLIKELY(detail::stackPointer() - intptr_t(frameBytes) < detail::stackLimit))
        detail::checkStack(frameBytes, site);
}

/// Reports a statement to the log, if its level `L` is on.
inline void logStatement(Site site) {
    if (PEARL_UNLIKELY(detail::logsStatements))
        detail::logStatement(site);
}

} // namespace pearlrt
