// What keeps virtual time from going on: a task that never waits, or a wait for the outside world.
#pragma once

#include "clock.hpp"

namespace pearlrt {

/// Called at each tick of the processor. If a timer or a ready task has had to wait for the whole limit of
/// computing time, it returns the task that is now ahead of them.
const TaskState* findSpinningTask();

/// Sleeps like `Watch::sleep`. Says once for whom it waits, if a timer has been held up for long.
void sleepWhileClockIsHeld();

} // namespace pearlrt
