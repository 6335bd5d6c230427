// The ways in which a program ends (7.9).
#pragma once

namespace pearlrt {

/// The exit statuses that the runtime gives.
namespace status {
enum { SetUpFailed = 1, WrongCall = 2, Standstill = 3, Failure = 4, Settings = 255 };
}

/// Prepares the handling of process signals and crashes.
void prepareEnding();

/// Hands the process signals that have come to their interrupts. One that none claims ends the program.
void serveProcessSignals();

/// Ends the program with the status that its tasks have earned.
[[noreturn]] void endNormally();

/// Flushes all output, closes the devices and exits.
[[noreturn]] void endProgram(int exitStatus);

/// Lists the active tasks, of which none can go on, and ends the program.
[[noreturn]] void endInStandstill(const char* heading = "standstill: no task can go on");

/// Reports on stderr and ends the program.
[[noreturn, gnu::format(printf, 2, 3)]] void fail(int exitStatus, const char* format, ...);

/// Whether a process signal has come that ends the program. For waits that hold up the program at its end.
bool isToldToEnd();

/// Holds up the program until a descriptor has room. Gives up after a second unless it is `patient`
/// and no process signal tells it to end.
bool awaitLastOutput(int descriptor, bool patient);

} // namespace pearlrt
