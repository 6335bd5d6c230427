// Tasks as the kernel sees them, and the one way to wait and wake.
//
// A task loses the processor only in `dispatch` and `block`. The runtime calls these at the end of
// a statement or while it waits; generated code reaches them through `poll` and `enter`.
#pragma once

#include "../platform/fiber.hpp"
#include "clock.hpp"
#include "open_sections.hpp"
#include "output.hpp"

#include <pearl/module.hpp>
#include <pearl/signals.hpp>

namespace pearlrt {

class InterruptSource;

constexpr Duration timeSlice = 100 * millisecond;

enum class State { Dormant, Ready, Blocked, Suspended, SuspendedAndBlocked };

/// A start schedule or a continuation schedule (7.4). While it names an interrupt, that lists it.
class Schedule final : public Timer, public Link<Schedule> {
public:
    enum Purpose { Start, Continue, Resume };

    Schedule(TaskState& owner, Purpose use) : task(owner), purpose(use) {}

    void set(const Plan& newPlan, Purpose use);
    void clear();

    /// The interrupt has occurred.
    void interrupted(Time time);

    void describe(Text& text) const;
    bool isEmpty() const { return !isRunning() && !isListed(); }

    /// Whether it can fire without the help of a task.
    bool canFire() const;

    TaskState& task;
    Purpose purpose;
    Plan plan;

private:
    void begin(Time time);
    void fire(Time time) override;

    /// No firing of the cycle under way is later.
    Time lastFiring = 0;
};

/// A SEMA or BOLT that a task waits for.
struct AwaitedObject {
    const void* address = nullptr;
    bool isSema = false;
    /// False if the task waits only because of other objects in its list.
    bool isMissing = false;
};

/// What a blocked task waits for. It lives on that task's stack.
class Wait {
public:
    /// Satisfies the task at once and returns true, or makes it a waiter.
    virtual bool join(TaskState& task) = 0;

    /// Ends the waiting of a task that is suspended or terminated.
    virtual void leave(TaskState& task) = 0;

    /// Completes "waits for".
    virtual void describe(Text& text) const = 0;

    /// One of the SEMAs or BOLTs that it is for; without an address behind the last.
    virtual AwaitedObject awaitedObject(size_t /*index*/) const { return {}; }

    /// The task that holds the `Lock` that it is for, if it is for one.
    virtual TaskState* lockHolder() const { return nullptr; }

protected:
    ~Wait() = default;
};

/// Work that the runtime must do if the executing task is terminated while this object lives.
class Cleanup {
public:
    Cleanup();
    Cleanup(const Cleanup&) = delete;
    virtual void abandon() = 0;

    /// The most urgent task that waits until this work is done, or null.
    virtual const TaskState* firstWaiter() const { return nullptr; }

    TaskState& task;
    Cleanup* const outer;

protected:
    ~Cleanup();
};

struct TaskState {
    explicit TaskState(const TaskInfo& description) : info(description), site(description.site) {}

    const TaskInfo& info;
    /// Its place among all tasks, from 1.
    size_t number = 0;
    State state = State::Dormant;
    /// The value of `changeCount` just after its state last changed.
    uint64_t lastChange = 0;
    /// What it is scheduled by: its own priority, or a more urgent one that a waiter has lent it.
    int priority = 255;
    /// What the program has given it, and sees as PRIO.
    int ownPriority = 255;
    int declaredPriority = 255;
    /// Set whenever it gets the processor. Whoever wants to learn of that clears it.
    bool hasRun = false;

    /// The links of `queue`, which is circular: a ready queue, or one of waiters.
    TaskQueue* queue = nullptr;
    TaskState* next = nullptr;
    TaskState* previous = nullptr;
    uint64_t arrival = 0;

    /// Where it last waited, lost the processor or began a transfer.
    Site site;
    Wait* wait = nullptr;
    Cleanup* cleanup = nullptr;
    /// A sink whose backlog it has filled at a place where it could not wait.
    Sink* overfilled = nullptr;

    /// The used part of its time slice; negative until the first tick after a wait.
    Duration sliceUsed = -1;
    platform::Fiber fiber;

    OpenSections openSections;

    bool pendingStart = false;
    int pendingPriority = 255;
    Schedule start{*this, Schedule::Start};
    Schedule continuation{*this, Schedule::Continue};
};

/// The executing task. Outside all tasks it is a stand-in for which `isInTask` is false.
extern TaskState* current;

bool isInTask();
bool anyTaskReady();
bool anyOtherTaskReady();

/// The ready task that is to run next, and the one that is to run last. Null if none is ready.
TaskState* firstReadyTask();
TaskState* lastReadyTask();

/// How often any task has changed its state.
uint64_t changeCount();

/// All tasks, in the order of their declaration.
struct TaskTable {
    TaskState** tasks;
    size_t count;

    TaskState** begin() const { return tasks; }
    TaskState** end() const { return tasks + count; }
};

const TaskTable& allTasks();

/// Sets errno and returns false if there is no room for the stack.
bool createTask(const TaskInfo& info);

/// Puts a task behind all that are at least as urgent.
void enqueue(TaskQueue& queue, TaskState& task);
void dequeue(TaskState& task);

/// The task behind `task` in its queue, or null.
inline TaskState* behind(const TaskState& task) {
    return task.next == task.queue->first ? nullptr : task.next;
}

/// Queue order (7.5), also between different queues.
inline bool precedes(const TaskState& one, const TaskState& other) {
    return one.priority != other.priority ? one.priority < other.priority : one.arrival < other.arrival;
}

/// The one place where the state of a task changes. Does not switch tasks.
void setState(TaskState& task, State state);
void setPriority(TaskState& task, int priority);

/// Gives a task the priority of the most urgent one that waits for it, if that is above its own (7.8). Call
/// it whenever those waiters have changed. Does not switch tasks.
void updateLentPriority(TaskState& task);

/// Makes the executing task wait for the backlog of `sink`, at its next poll or at its end.
void makeTaskAwait(Sink& sink);

/// Makes a dormant task ready to run its body.
void startTask(TaskState& task, int priority);

/// Ends an active task (7.3). Does not return if that is the executing one.
void endTask(TaskState& task);

/// Runs the most urgent ready task; returns when that is the caller again.
void dispatch();

/// Returns once `wait` is satisfied.
void block(Wait& wait, Site site);

/// Satisfies a blocked task that is no longer in any queue.
inline void wake(TaskState& task) { setState(task, State::Ready); }

/// Runs the tasks until `passTime` ends the program.
[[noreturn]] void runTasks();

/// Asks the executing task to call the scheduler. Async-signal-safe.
void callAttention();

/// Counts running time against the executing task's time slice.
void chargeSlice(Duration used);

/// Adds a line on a task: its position, its state and what it waits for.
void describeTask(Text& text, const TaskState& task);

/// Writes that line to stderr.
void reportTask(const TaskState& task);

/// Tells whether a signal has ended some task.
bool anySignalUnhandled();

} // namespace pearlrt
