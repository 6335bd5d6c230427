// Tells whether a run that has used up its steps keeps a ready task from running for ever.
//
// Such a run goes on for far more steps, while all happens that could end a spin: timers fire, time slices
// end and interrupts occur. It ends without a fault as soon as the least urgent ready task runs.
#pragma once

namespace pearlrt::explore::livelock {

/// Whether a ready task is behind the executing one.
bool isPossible();

void beginWatch();

extern bool isWatching;

/// Stands for each step or poll of a run that is being watched.
void watch();

void noteEndlessPass();

} // namespace pearlrt::explore::livelock
