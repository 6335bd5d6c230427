// Lets time pass and interrupts occur in a run, only as 7.2 permits.
#pragma once

#include "run.hpp"

namespace pearlrt::explore::actions {

/// Called once the devices are set up. With a script, interrupts occur only as that says.
void prepare(bool hasScript);

/// Comes first at each step, and whenever no task is ready.
void arrive();

/// The executing task goes on from a step.
void noteProgress();

/// Those without an amount, and the interrupts, that the run can take as it is.
const std::vector<Decision>& possible();

/// Adds to the offers of the run all that can happen at this step, in this timing or another.
void listOffers();

/// The longest pause that is possible here.
Duration longestPause();

/// Tells whether it was possible.
bool perform(const Decision& decision);

/// Lets the next timer fire or the time slice end, however long that takes; or else moves a clock that the
/// program reads. Tells whether anything could be done before `limit`.
bool forceNextEvent(Time limit);

/// Lets an interrupt occur that is awaited, each in its turn. Tells whether there was one.
bool raiseAnyInterrupt();

/// Whether the program goes on while no task is ready.
bool isAnythingAwaited();

} // namespace pearlrt::explore::actions
