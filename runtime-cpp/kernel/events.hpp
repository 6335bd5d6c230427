// The passing of time, and events from outside.
#pragma once

#include "clock.hpp"
#include "ending.hpp"

namespace pearlrt {

/// Bounds on a run, from the options and `.pearlrc`.
struct Limits {
    Duration stopAfter = never;
    /// How long tasks may compute while virtual time, or another ready task, waits for them.
    Duration computeTime = 10 * second;
    Duration processorTime = never;
};

extern Limits limits;

/// Starts the clock and its alarm, just before the first task runs.
void startEvents();

/// Handles whatever has called for attention. Readies tasks, but does not switch to one.
void serveEvents();

/// Called when no task is ready: sleeps or jumps to the next event, or ends the program.
void passTime();

} // namespace pearlrt
