// One exception class per system name of a signal (2.7).
#pragma once

#include "signals.hpp"

namespace pearlrt {

/// The group that covers a signal directly, or 0.
constexpr SignalNumber groupOf(SignalNumber number) {
    if (number % 100 != 0)
        return number - number % 100;
    return number > sig::AnySignal && number < sig::InternalSignal ? sig::AnySignal : 0;
}

/// Each class derives from that of its group.
template <SignalNumber signalNumber>
struct SignalClass : SignalClass<groupOf(signalNumber)> {};

template <>
struct SignalClass<0> : Signal {};

#define PEARL_SIGNAL(number, name, description) using name = SignalClass<number>;
#include "signals.def"
#undef PEARL_SIGNAL

} // namespace pearlrt
