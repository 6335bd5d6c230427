// Threads for the system calls that can block. No task ever runs on one.
#pragma once

#include "system.hpp"

#include <pthread.h>
#include <semaphore.h>

namespace pearlrt::platform {

/// A thread that does one piece of work at a time, and rings the alarm after each. It takes no process
/// signal.
class Worker {
public:
    /// Null if the system has no thread left. Only the tasks' thread may call this.
    static Worker* create();

    /// The worker has finished its last piece of work.
    void run(void (*function)(void*), void* argument);

    /// Once this is true, the caller sees all that the work has stored.
    bool hasFinished() const { return __atomic_load_n(&finished, __ATOMIC_SEQ_CST); }

    /// The monotonic time at which the thread took the work up, or `never` if it has not yet.
    int64_t busySince() const { return __atomic_load_n(&begun, __ATOMIC_RELAXED); }

    /// Spins for a moment if the worker is awake on another core, which is quicker than to sleep and be
    /// woken. Stops if `flag` is set. Tells whether the work is finished; the alarm may then not ring for it.
    bool finishesInAMoment(const volatile int& flag);

private:
    static void* loop(void* worker);
    void awaitWork(bool expectsMore);

    const pthread_t tasksThread = pthread_self();
    sem_t hasWork;
    void (*work)(void*) = nullptr;
    void* workArgument = nullptr;
    int64_t begun = never;
    bool finished = true;
    /// Whether the tasks' thread spins for this worker.
    bool isWatched = false;
    /// The cores on which the two threads were last seen; that of the worker is -1 while it sleeps.
    int ownCore = -1, tasksCore = -1;
};

} // namespace pearlrt::platform
