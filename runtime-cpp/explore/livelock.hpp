// Tells whether a run that has used up its steps keeps a ready task from running for ever.
//
// Such a run goes on for far more steps, while all happens that could end a spin: timers fire, time slices
// end and interrupts occur. It ends without a fault as soon as the least urgent ready task runs.
#pragma once

#include <stdint.h>

namespace pearlrt::explore::livelock {

/// Whether a ready task is behind the executing one.
bool isPossible();

void beginWatch();

extern bool isWatching;

/// Stands for each step or poll of a run that is being watched, and counts as so many steps.
void watch(uint32_t steps);

void noteEndlessPass();

} // namespace pearlrt::explore::livelock
