// The passing of time, events from outside, and the end of the program (7.9).
#pragma once

#include "clock.hpp"

namespace pearlrt {

/// The exit statuses that the runtime gives.
namespace status {
enum { SetUpFailed = 1, WrongCall = 2, Standstill = 3, Failure = 4, Settings = 255 };
}

/// Bounds on a run, from the options and `.pearlrc`.
struct Limits {
    Duration stopAfter = never;
    /// How long tasks may compute while virtual time, or another ready task, waits for them.
    Duration computeTime = 10 * second;
    Duration processorTime = never;
};

extern Limits limits;

/// Prepares the handling of process signals and crashes. Starts no timer.
void initialiseEvents();

/// Makes computing tasks rest now and then, so that the system never has to stop this real-time thread.
void keepWithinRealTimeGrant();

/// Starts the clock and its alarm, just before the first task runs.
void startEvents();

/// Handles whatever has called for attention. Readies tasks, but does not switch to one.
void serveEvents();

/// Called when no task is ready: sleeps or jumps to the next event, or ends the program.
void passTime();

/// Flushes all output, closes the devices and exits.
[[noreturn]] void endProgram(int exitStatus);

/// Lists the active tasks, of which none can go on, and ends the program.
[[noreturn]] void endInStandstill();

/// Reports on stderr and ends the program.
[[noreturn, gnu::format(printf, 2, 3)]] void fail(int exitStatus, const char* format, ...);

/// Whether a process signal has come that ends the program. For waits that hold up the program at its end.
bool isToldToEnd();

/// Holds up the program until a descriptor has room. Gives up after a second unless it is `patient`
/// and no process signal tells it to end.
bool awaitLastOutput(int descriptor, bool patient);

} // namespace pearlrt
