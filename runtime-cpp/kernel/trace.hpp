// `--trace`: what the tasks do, in the trace-event format that Perfetto opens.
//
// Call these only while `isOn` is set. None of them waits or switches tasks.
#pragma once

#include "scheduler.hpp"

namespace pearlrt::trace {

extern bool isOn;

/// Comes once the tasks exist. Ends the program if the file cannot be written.
void open(const char* path);

/// Ends all spans and the file.
void close();

/// An instant in the lane of `task`. The text has the task as its subject.
[[gnu::cold, gnu::format(printf, 4, 5)]] void note(const TaskState& task, const char* category, Site site,
                                                   const char* format, ...);

/// The state of `task` has just changed from `before`.
[[gnu::cold]] void stateChanged(const TaskState& task, State before);

/// The processor is about to pass from the executing task to `next`.
[[gnu::cold]] void switching(const TaskState& next);

/// The schedule of `task` asks for a start that was due at `due`.
[[gnu::cold]] void startIsDue(const TaskState& task, Time due);

[[gnu::cold]] void noteInterrupt(const char* name, bool isAwaited);
[[gnu::cold]] void startsAreLost(const TaskState& task, int64_t count);

} // namespace pearlrt::trace
