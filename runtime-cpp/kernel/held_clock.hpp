// What keeps virtual time from going on: a task that never waits, or a wait for the outside world.
#pragma once

#include "clock.hpp"

namespace pearlrt {

/// Called at each tick of the processor. Returns the executing or ready task that has used up the limit of
/// computing time while a timer or another ready task has waited for it, if there is one.
const TaskState* findSpinningTask();

/// Sleeps like `Watch::sleep`. Says once for whom it waits, if a timer has been held up for long.
void sleepWhileClockIsHeld();

} // namespace pearlrt
