// How input and output wait: for a dation, for a descriptor, or for a device's own event (7.8).
#pragma once

#include "scheduler.hpp"

namespace pearlrt {

/// Mutual exclusion between tasks, handed over in queue order. The waiters lend their priority to the owner.
struct Lock {
    const char* name;
    TaskState* owner = nullptr;
    TaskQueue queue = {};
};

/// Holds a lock for the executing task, until `release`, the end of the scope or TERMINATE.
class Hold final : public Cleanup {
public:
    Hold() = default;
    explicit Hold(Lock& wanted) { acquire(wanted); }
    ~Hold() { abandon(); }

    void acquire(Lock& wanted) {
        lock = &wanted;
        if (PEARL_UNLIKELY(wanted.owner))
            return awaitTurn();
        wanted.owner = &task;
    }

    /// Lets the next owner run first, if it is more urgent.
    void release() {
        const bool isAwaited = firstWaiter();
        abandon();
        if (isAwaited)
            dispatch();
    }

    void abandon() override {
        if (PEARL_UNLIKELY(firstWaiter()))
            handOver();
        else if (isHeld())
            lock->owner = nullptr;
        lock = nullptr;
    }

    const TaskState* firstWaiter() const override { return isHeld() ? lock->queue.first : nullptr; }

    /// The lock that it holds or waits for, or null.
    Lock* lock = nullptr;

private:
    bool isHeld() const { return lock && lock->owner == &task; }
    void awaitTurn();
    void handOver();
};

/// Runs `action` if the scope is left without `dismiss`: by a signal, or by TERMINATE.
template <class Action>
class Undo final : public Cleanup {
public:
    explicit Undo(Action undo) : action(undo) {}
    ~Undo() { abandon(); }

    void dismiss() { pending = false; }

    void abandon() override {
        if (pending)
            action();
    }

private:
    Action action;
    bool pending = true;
};

// These can return early, so callers test their condition in a loop. `what` and `name` complete
// "waits for", as in "input from" and "keyboard".

void awaitDescriptor(int descriptor, short events, Urgency urgency, const char* what, const char* name);
void awaitWakeUp(TaskQueue& queue, const char* what, const char* name);

void wakeAll(TaskQueue& queue);

} // namespace pearlrt
