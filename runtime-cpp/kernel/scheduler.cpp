#include "scheduler.hpp"

#include "events.hpp"
#include "signals.hpp"
#include "trace.hpp"

#include <stdlib.h>

namespace pearlrt {

namespace detail {
volatile int attention;
volatile intptr_t stackLimit;
} // namespace detail

namespace {

constexpr size_t stackBytes = 8 << 20;

/// The scheduler's own context, on the first stack. It passes time and clears ended tasks away.
Task schedulerHandle;
constexpr TaskInfo schedulerInfo{&schedulerHandle, "(none)", "(start)", nullptr, 0, 255, nullptr, false};
TaskState scheduler{schedulerInfo};

TaskTable table;
size_t tableCapacity;

TaskQueue readyQueues[256];
/// One bit for each ready queue that is not empty.
uint64_t readyPriorities[4];
uint64_t lastArrival;
uint64_t changes;

/// A task that has ended itself, and could not drop the stack that it ran on.
TaskState* endingTask;
bool signalUnhandled;

void joinReadyQueue(TaskState& task) {
    enqueue(readyQueues[task.priority], task);
    readyPriorities[task.priority / 64] |= uint64_t(1) << task.priority % 64;
    task.sliceUsed = -1;
}

void leaveReadyQueue(TaskState& task) {
    dequeue(task);
    if (!readyQueues[task.priority].first)
        readyPriorities[task.priority / 64] &= ~(uint64_t(1) << task.priority % 64);
}

TaskState& mostUrgent() {
    for (int word = 0; word < 4; ++word)
        if (readyPriorities[word])
            return *readyQueues[word * 64 + __builtin_ctzll(readyPriorities[word])].first;
    return scheduler;
}

void setStackLimit() {
    detail::stackLimit = current->fiber.limit();
    if (PEARL_UNLIKELY(detail::attention || current->overfilled))
        callAttention();
}

[[gnu::always_inline]] inline void handOver(TaskState& next) {
    TaskState& previous = *current;
    current = &next;
    next.hasRun = true;
    setStackLimit();
    previous.fiber.switchTo(next.fiber);
}

[[gnu::cold, gnu::noinline]] void handOverTraced(TaskState& next) {
    trace::switching(next);
    handOver(next);
}

void switchTo(TaskState& next) { PEARL_UNLIKELY(trace::isOn) ? handOverTraced(next) : handOver(next); }

void awaitOverfilledSink() {
    if (Sink* const sink = current->overfilled) {
        current->overfilled = nullptr;
        // This is the one wait that can fall into any section.
        const bool wasComplete = current->openSections.isComplete;
        current->openSections.isComplete = false;
        sink->awaitBacklog();
        current->openSections.isComplete = wasComplete;
    }
}

void runBody() {
    try {
        current->info.body();
    } catch (const Signal& signal) {
        signalUnhandled = true;
        Text text;
        text.add("%s: task %s ended by ", signal.site, current->info.name);
        describeSignal(text, signal);
        report("%s", text.data());
        if (trace::isOn)
            trace::note(*current, "signal", signal.site, "does not handle a signal");
        endIfNobodyReads(signal.number);
    }
    awaitOverfilledSink();
    endTask(*current);
}

void clearAway(TaskState& task) {
    if (task.state == State::Blocked)
        task.wait->leave(task);
    setState(task, State::Dormant);
    for (; task.cleanup; task.cleanup = task.cleanup->outer)
        task.cleanup->abandon();
    task.fiber.drop();
    if (task.continuation.purpose == Schedule::Resume)
        task.continuation.clear();
    if (task.pendingStart) {
        task.pendingStart = false;
        startTask(task, task.pendingPriority);
    }
}

const char* nameOf(State state) {
    const char* const names[] = {"dormant", "ready", "blocked", "suspended", "suspended and blocked"};
    return names[int(state)];
}

int priorityWithLoans(const TaskState& task) {
    int priority = task.ownPriority;
    for (const Cleanup* work = task.cleanup; work; work = work->outer)
        if (const TaskState* const waiter = work->firstWaiter(); waiter && waiter->priority < priority)
            priority = waiter->priority;
    return priority;
}

/// Moves a task behind those that have this priority, in whichever queue it is.
void reorder(TaskState& task, int priority) {
    if (priority == task.priority)
        return;
    if (task.state == State::Ready) {
        leaveReadyQueue(task);
        task.priority = priority;
        joinReadyQueue(task);
        return;
    }
    task.priority = priority;
    if (TaskQueue* const queue = task.queue) {
        dequeue(task);
        enqueue(*queue, task);
        if (TaskState* const holder = task.wait->lockHolder())
            updateLentPriority(*holder);
    }
}

[[gnu::always_inline]] inline void changeState(TaskState& task, State state) {
    if (task.state == State::Ready)
        leaveReadyQueue(task);
    task.state = state;
    task.lastChange = ++changes;
    if (state == State::Ready)
        joinReadyQueue(task);
}

[[gnu::cold, gnu::noinline]] void changeWatchedState(TaskState& task, State state) {
    if (task.state == State::Dormant || state == State::Dormant)
        log(Level::Information, "task %s %s", task.info.name, state == State::Dormant ? "ends" : "starts");
    log(Level::Debugging, "task %s becomes %s", task.info.name, nameOf(state));
    const State before = task.state;
    changeState(task, state);
    if (trace::isOn)
        trace::stateChanged(task, before);
}

} // namespace

TaskState* current = &scheduler;

Cleanup::Cleanup() : task(*current), outer(task.cleanup) { task.cleanup = this; }
Cleanup::~Cleanup() { task.cleanup = outer; }

bool isInTask() { return current != &scheduler; }
bool anyTaskReady() { return &mostUrgent() != &scheduler; }

bool anyOtherTaskReady() {
    return anyTaskReady() && (&mostUrgent() != current || lastReadyTask() != current);
}

bool anySignalUnhandled() { return signalUnhandled; }
const TaskTable& allTasks() { return table; }
uint64_t changeCount() { return changes; }
bool beginSection(const void* object) { return current->openSections.add(object), true; }
bool endSection(const void* object) { return current->openSections.remove(object), true; }
TaskState* firstReadyTask() { return anyTaskReady() ? &mostUrgent() : nullptr; }

TaskState* lastReadyTask() {
    for (int word = 3; word >= 0; --word)
        if (readyPriorities[word])
            return readyQueues[word * 64 + 63 - __builtin_clzll(readyPriorities[word])].first->previous;
    return nullptr;
}

bool createTask(const TaskInfo& info) {
    schedulerHandle.state = &scheduler;
    if (table.count == tableCapacity) {
        Watch::reserve(tableCapacity + 16);
        table.tasks = resize(table.tasks, tableCapacity = 2 * tableCapacity + 16);
    }
    info.task->state = table.tasks[table.count++] = new TaskState(info);
    info.task->state->number = table.count;
    return info.task->state->fiber.allocate(stackBytes + info.frameBytes);
}

void enqueue(TaskQueue& queue, TaskState& task) {
    task.queue = &queue;
    task.arrival = ++lastArrival;
    TaskState* const first = queue.first;
    if (!first) {
        queue.first = task.next = task.previous = &task;
        return;
    }
    TaskState* ahead = first->previous;
    if (task.priority < first->priority)
        queue.first = &task;
    else
        while (task.priority < ahead->priority)
            ahead = ahead->previous;
    task.previous = ahead;
    task.next = ahead->next;
    task.next->previous = ahead->next = &task;
}

void dequeue(TaskState& task) {
    if (task.queue->first == &task)
        task.queue->first = task.next == &task ? nullptr : task.next;
    task.previous->next = task.next;
    task.next->previous = task.previous;
    task.queue = nullptr;
}

void setState(TaskState& task, State state) {
    if (PEARL_UNLIKELY(logLevels != 0))
        return changeWatchedState(task, state);
    changeState(task, state);
}

void setPriority(TaskState& task, int priority) {
    if (priority == task.ownPriority)
        return;
    task.ownPriority = priority;
    reorder(task, priorityWithLoans(task));
}

void updateLentPriority(TaskState& task) {
    const int priority = priorityWithLoans(task);
    const bool losesLoan = priority > task.priority;
    reorder(task, priority);
    // It has only been standing in, so it keeps the front of its own queue like any pre-empted task.
    if (losesLoan && task.state == State::Ready)
        task.queue->first = &task;
}

void makeTaskAwait(Sink& sink) {
    if (isInTask()) {
        current->overfilled = &sink;
        callAttention();
    }
}

void startTask(TaskState& task, int priority) {
    task.priority = task.ownPriority = priority;
    task.openSections.clear();
    task.site = task.info.site;
    task.fiber.prepare(runBody);
    setState(task, State::Ready);
}

void endTask(TaskState& task) {
    if (&task != current)
        return clearAway(task);
    endingTask = &task;
    switchTo(scheduler);
}

void dispatch() {
    TaskState& next = mostUrgent();
    if (&next != current && isInTask())
        switchTo(next);
}

void block(Wait& wait, Site site) {
    TaskState& task = *current;
    if (!isInTask())
        induce(sig::InternalTaskSignal, site, "only a task can wait");
    task.site = site;
    task.wait = &wait;
    // The links of the task are free for the wait's queue only once it has left the ready queue.
    setState(task, State::Blocked);
    if (wait.join(task))
        wake(task);
    dispatch();
}

void runTasks() {
    for (;;) {
        if (TaskState* const task = endingTask) {
            endingTask = nullptr;
            clearAway(*task);
        }
        if (detail::attention)
            serveEvents();
        if (TaskState& next = mostUrgent(); &next != &scheduler)
            switchTo(next);
        else
            passTime();
    }
}

void callAttention() {
    detail::attention = 1;
    detail::stackLimit = INTPTR_MAX;
}

void chargeSlice(Duration used) {
    TaskState& task = *current;
    if (task.state != State::Ready)
        return;
    task.sliceUsed = task.sliceUsed < 0 ? 0 : task.sliceUsed + used;
    if (task.sliceUsed >= timeSlice) {
        leaveReadyQueue(task);
        joinReadyQueue(task);
        // The next slice begins exactly at this tick.
        if (TaskState& next = *task.queue->first; next.sliceUsed < 0)
            next.sliceUsed = 0;
    }
}

void describeTask(Text& text, const TaskState& task) {
    text.add("%s: task %s (priority %d) ", task.site, task.info.name, task.ownPriority);
    if (task.state == State::Blocked || task.state == State::SuspendedAndBlocked) {
        text.add("%s", task.state == State::Blocked ? "waits for " : "is suspended, and waits for ");
        task.wait->describe(text);
    } else {
        text.add("is %s", &task == current ? "running" : nameOf(task.state));
    }
    task.continuation.describe(text);
    task.start.describe(text);
    if (task.pendingStart)
        text.add("; a start is pending");
}

void reportTask(const TaskState& task) {
    Text line;
    describeTask(line, task);
    report("%s", line.data());
}

void detail::attend(Site site) {
    if (isInTask()) {
        current->site = site;
        serveEvents();
        awaitOverfilledSink();
        setStackLimit();
        dispatch();
    }
}

void detail::checkStack(size_t frameBytes, Site site) {
    if (!isInTask())
        return;
    if (stackPointer() - intptr_t(frameBytes) < current->fiber.limit())
        induce(sig::StackOverflowSignal, site, "the task's stack of %zu MiB is used up", stackBytes >> 20);
    attend(site);
}

} // namespace pearlrt
