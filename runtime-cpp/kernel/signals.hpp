// Signals, as the rest of the runtime uses them.
#pragma once

#include "output.hpp"

#include <pearl/signals.hpp>

namespace pearlrt {

/// Adds `SystemName (number)`, and the values that failed.
void describeSignal(Text& text, const Signal& signal);

/// Stores a number in an RST variable, if there is one.
void store(Status status, SignalNumber number);

/// Induces a signal in the I/O statement that the executing task is in.
[[noreturn, gnu::cold, gnu::format(printf, 2, 3)]] void induceHere(SignalNumber number, const char* format,
                                                                   ...);

} // namespace pearlrt
