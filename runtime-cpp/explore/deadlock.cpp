// Tells for certain that tasks will never run again, from what each of the others can do at all.

#include "run.hpp"

#include "../kernel/events.hpp"
#include "../kernel/scheduler.hpp"

#include <algorithm>
#include <pearl/explore.hpp>
#include <vector>

namespace pearlrt::explore {
namespace {

using Tasks = std::vector<const TaskState*>;

/// The rows of each task, by its number.
std::vector<const Influence*>* influences;

/// The first SEMA or BOLT that a task waits for, or null.
const void* firstAwaited(const TaskState& task) {
    return task.state == State::Blocked ? task.wait->awaitedObject(0) : nullptr;
}

/// Whether nothing but a statement of another task can let it run.
bool needsOtherTask(const TaskState& task) {
    switch (task.state) {
    case State::Ready:
        return false;
    case State::Dormant:
        return task.start.isEmpty();
    case State::Blocked:
        return firstAwaited(task);
    default:
        return task.continuation.isEmpty();
    }
}

template <class Test>
bool awaitsAny(const TaskState& task, Test test) {
    for (size_t index = 0; firstAwaited(task) && task.wait->awaitedObject(index); ++index)
        if (test(task.wait->awaitedObject(index)))
            return true;
    return false;
}

/// Whether `task` has a statement that acts on a task, or that gives a SEMA or BOLT back.
bool canActOn(const TaskState& task, const void* object) {
    const auto& rows = influences[task.number];
    return rows.empty() || std::any_of(rows.begin(), rows.end(), [object](const Influence* row) {
               return uintptr_t(object) - uintptr_t(row->object) < row->size;
           });
}

bool canGiveBack(const TaskState& helper, const TaskState& waiter) {
    return awaitsAny(waiter, [&helper](const void* object) { return canActOn(helper, object); });
}

/// A RESERVE holds ENTERs up merely by waiting, and lets them go when it stops.
bool waitForTheSame(const TaskState& one, const TaskState& other) {
    return awaitsAny(one, [&other](const void* object) {
        return awaitsAny(other, [object](const void* rival) { return rival == object; });
    });
}

/// The tasks that will never run again.
Tasks stuckTasks() {
    Tasks stuck, alive;
    for (const TaskState* task : allTasks())
        (needsOtherTask(*task) ? stuck : alive).push_back(task);
    for (size_t next = 0; next < alive.size() && !stuck.empty(); ++next) {
        const TaskState& helper = *alive[next];
        const auto freed =
            std::stable_partition(stuck.begin(), stuck.end(), [&helper](const TaskState* task) {
                return !canActOn(helper, task->info.task) && !canGiveBack(helper, *task) &&
                       !waitForTheSame(helper, *task);
            });
        alive.insert(alive.end(), freed, stuck.end());
        stuck.erase(freed, stuck.end());
    }
    return stuck;
}

/// Those of the `stuck` tasks that wait, directly or through others, for a circle of waiting tasks. A task
/// that is left waiting for one that has ended may well have done its work.
Tasks deadlockedAmong(Tasks stuck) {
    for (;;) {
        Tasks kept;
        for (const TaskState* task : stuck) {
            const auto isAwaited = [task](const TaskState* other) { return canGiveBack(*other, *task); };
            if (std::any_of(stuck.begin(), stuck.end(), isAwaited))
                kept.push_back(task);
        }
        if (kept.size() == stuck.size())
            return kept;
        stuck = kept;
    }
}

} // namespace

void learnInfluences() {
    influences = new std::vector<const Influence*>[allTasks().count + 1];
    for (const Explorable* module = Explorable::newest; module; module = module->older)
        for (const Influence* row = module->influences; row != module->influences + module->count; ++row)
            influences[row->task->state->number].push_back(row);
}

bool areAllStuck() {
    const auto isActive = [](const TaskState* task) { return task->state != State::Dormant; };
    const auto isStuck = [](const TaskState* task) { return needsOtherTask(*task); };
    const TaskTable& all = allTasks();
    return std::any_of(all.begin(), all.end(), isActive) && std::all_of(all.begin(), all.end(), isStuck);
}

void endAtDeadlock() {
    const TaskTable& all = allTasks();
    if (std::none_of(all.begin(), all.end(), [](const TaskState* task) { return firstAwaited(*task); }))
        return;
    const Tasks deadlocked = deadlockedAmong(stuckTasks());
    if (deadlocked.empty())
        return;
    report("standstill: these tasks wait for ever, as none of those that go on can free them");
    for (const TaskState* task : deadlocked)
        reportTask(*task);
    endProgram(status::Standstill);
}

} // namespace pearlrt::explore
