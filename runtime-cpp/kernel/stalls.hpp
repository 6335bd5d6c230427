// The search for tasks that are certain to wait for ever (7.9).
//
// It goes in short steps, between which tasks may run. Its result holds for the moment at which it began, and
// so for all later ones: a task that has changed its state since then counts as one that goes on.
#pragma once

#include "scheduler.hpp"

namespace pearlrt::stalls {

/// Makes room, once the graph of influences is built.
void prepare();

/// Drops the search under way, if there is one, and begins anew.
void begin();

bool isSearching();

/// Takes at most so many `steps`, and counts them off. Tells whether the search is complete.
bool advance(size_t& steps);

// The results of a complete search.

/// Whether tasks are active, but none can ever run again, however long their schedules go on firing.
bool isStandstill();

size_t stalledCount();
bool isStalled(const TaskState& task);

} // namespace pearlrt::stalls
