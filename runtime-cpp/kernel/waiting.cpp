#include "waiting.hpp"

namespace pearlrt {
namespace {

struct LockRequest final : Wait {
    explicit LockRequest(Lock& wanted) : lock(wanted) {}

    bool join(TaskState& task) override {
        if (!lock.owner) {
            lock.owner = &task;
            return true;
        }
        enqueue(lock.queue, task);
        updateLentPriority(*lock.owner);
        return false;
    }

    void leave(TaskState& task) override {
        dequeue(task);
        updateLentPriority(*lock.owner);
    }

    TaskState* lockHolder() const override { return lock.owner; }

    void describe(Text& text) const override {
        text.add("dation `%s`", lock.name);
        if (lock.owner)
            text.add(", which task %s is using", lock.owner->info.name);
    }

    Lock& lock;
};

struct DeviceWait : Wait {
    DeviceWait(const char* event, const char* device) : what(event), name(device) {}
    void describe(Text& text) const override { text.add("%s `%s`", what, name); }

    const char* const what;
    const char* const name;

protected:
    ~DeviceWait() = default;
};

struct DescriptorWait final : DeviceWait, Watch {
    using DeviceWait::DeviceWait;

    bool join(TaskState& task) override {
        // A continued task looks at its device again, which may have changed in the meantime.
        if (waiter)
            return true;
        waiter = &task;
        watch(awaited, awaitedEvents, kind);
        return false;
    }

    void leave(TaskState&) override { unwatch(); }
    const TaskState* waitingTask() const override { return waiter; }

    void ready() override {
        unwatch();
        wake(*waiter);
    }

    TaskState* waiter = nullptr;
    int awaited = -1;
    short awaitedEvents = 0;
    Urgency kind = Urgency::External;
};

struct QueueWait final : DeviceWait {
    using DeviceWait::DeviceWait;

    bool join(TaskState& task) override {
        if (!queue)
            return true;
        enqueue(*queue, task);
        queue = nullptr;
        return false;
    }

    void leave(TaskState& task) override { dequeue(task); }

    /// Null once joined, for the same reason as above.
    TaskQueue* queue = nullptr;
};

} // namespace

void Hold::awaitTurn() {
    LockRequest wanted(*lock);
    block(wanted, task.site);
}

void Hold::handOver() {
    // No waiter that stays behind is more urgent than this one, so it needs no loan.
    TaskState& next = *lock->queue.first;
    dequeue(next);
    lock->owner = &next;
    wake(next);
    updateLentPriority(task);
}

void awaitDescriptor(int descriptor, short events, Urgency urgency, const char* what, const char* name) {
    DescriptorWait wait(what, name);
    wait.awaited = descriptor;
    wait.awaitedEvents = events;
    wait.kind = urgency;
    block(wait, current->site);
}

void awaitWakeUp(TaskQueue& queue, const char* what, const char* name) {
    QueueWait wait(what, name);
    wait.queue = &queue;
    block(wait, current->site);
}

void wakeAll(TaskQueue& queue) {
    while (TaskState* const task = queue.first) {
        dequeue(*task);
        wake(*task);
    }
}

} // namespace pearlrt
