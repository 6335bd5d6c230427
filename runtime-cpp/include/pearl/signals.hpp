// Signals and their handlers (chapter 6).
#pragma once

#include "base.hpp"

namespace pearlrt {

/// A SIGNAL object is a `const SignalNumber`.
using SignalNumber = int32_t;

/// The numbers by system name, as in `sig::FixedRangeSignal`.
namespace sig {
enum : SignalNumber {
#define PEARL_SIGNAL(number, name, description) name = number,
#include "signals.def"
#undef PEARL_SIGNAL
};
} // namespace sig

constexpr int signalCount = 0
#define PEARL_SIGNAL(number, name, description) +1
#include "signals.def"
#undef PEARL_SIGNAL
    ;

/// The base class of what `induce` throws.
struct Signal {
    SignalNumber number;
    Site site;
    /// The values that failed, or an empty text.
    char detail[200];
};

[[noreturn, gnu::cold]] void induce(SignalNumber number, Site site);

/// As above, with the values that failed: `induce(n, site, "index %lld", i)`.
[[noreturn, gnu::cold, gnu::format(printf, 3, 4)]] void induce(SignalNumber number, Site site,
                                                               const char* format, ...);

/// The reaction of `ON s RST(v);`.
constexpr int noReaction = -1;

namespace detail {

struct Handler {
    int16_t number;
    bool blocked;
    int reaction;
    Status status;
};

struct HandlerState {
    int count = 0;
    int running;
    SignalNumber taken;
    Site takenAt;
};

void install(HandlerState& state, Handler* handlers, SignalNumber number, int reaction, Status status);
bool take(HandlerState& state, Handler* handlers, const Signal& signal);
[[noreturn, gnu::cold]] void induceAgain(HandlerState& state, Site site);

} // namespace detail

/// The handlers of one activation of a routine. `capacity` is the number of its ON statements, or
/// the default if the signal of one is known only at run time.
///
///     Handlers<1> handlers;
///     handlers.install(sig::FixedRangeSignal, 0, &code);
///     try { statement } catch (Signal& signal) { if (handlers.take(signal)) goto dispatch; }
///     ...
///     dispatch: switch (handlers.reaction()) { case 0: ... handlers.leaveReaction(); goto label; }
template <int capacity = signalCount>
class Handlers {
public:
    Handlers() {}

    /// ON: sets the RST variable to 0 and replaces the handler for `number`.
    void install(SignalNumber number, int reaction, Status status = nullptr) {
        detail::install(state, handlers, number, reaction, status);
    }

    /// Call this in the `catch` block. Rethrows if no handler applies. Otherwise stores the RST
    /// variable and tells whether there is a reaction to run; its handler is then blocked.
    bool take(const Signal& signal) { return detail::take(state, handlers, signal); }

    /// The reaction that `take` has chosen last.
    int reaction() const { return handlers[state.running].reaction; }

    /// A GOTO leaves the running reaction.
    void leaveReaction() { handlers[state.running].blocked = false; }

    /// `INDUCE;`. No handler of this activation takes the signal, so it may stand inside a `try`.
    [[noreturn]] void induceAgain(Site site) { detail::induceAgain(state, site); }

private:
    detail::HandlerState state;
    detail::Handler handlers[capacity];
};

} // namespace pearlrt
