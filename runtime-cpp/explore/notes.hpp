// Keeps the `Timing` of a run that lists its offers, and offers the events that need another one.
#pragma once

#include "run.hpp"

namespace pearlrt::explore::notes {

/// Called for each timer that is started.
void noteTimer(const Timer& timer);

/// The executing task, or none, has got the processor, and may compute for `timeLeft`.
void beginTurn(bool beginsStretch, bool beginsSlice, Duration timeLeft);

/// Comes at each step.
void arrive();

/// An event is about to happen.
void add(Event::Kind kind);

/// Takes no further notes, and misses nothing by that.
void stop();

void offerSliceEnd();

/// Offers the firing of each timer, except of a single next one that can fire in this timing.
void offerFirings(bool canNextFire);

} // namespace pearlrt::explore::notes
