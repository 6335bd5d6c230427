#include "threads.hpp"

#include <pearl/base.hpp>
#include <sched.h>
#include <signal.h>

namespace pearlrt::platform {
namespace {

/// Under `--realtime` all of a stack counts as locked memory, so it is smaller than usual.
constexpr size_t stackBytes = 256 << 10;

/// Waking a thread on an idle core takes tens of microseconds, far more than a call on cached data. So in a
/// run of such calls both threads spin this long before they sleep.
constexpr int64_t longestSpin = 100;

template <class Value>
Value load(const Value& shared) {
    return __atomic_load_n(&shared, __ATOMIC_SEQ_CST);
}

template <class Value>
void store(Value& shared, Value value) {
    __atomic_store_n(&shared, value, __ATOMIC_SEQ_CST);
}

template <class Condition>
bool spinUntil(Condition holds) {
    for (const int64_t limit = monotonicTime() + longestSpin; monotonicTime() < limit;)
        if (holds())
            return true;
    return false;
}

bool startThread(void* (*body)(void*), void* argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stackBytes);
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    pthread_t thread;
    const int error = pthread_create(&thread, &attributes, body, argument);
    pthread_sigmask(SIG_SETMASK, &usual, nullptr);
    pthread_attr_destroy(&attributes);
    if (error != 0)
        return false;
    // In a real-time class a computing task would never let a thread of the same priority run.
    // In musl `sched_getparam` always fails.
    int policy;
    if (sched_param own; pthread_getschedparam(pthread_self(), &policy, &own) == 0 && own.sched_priority > 0)
        pthread_setschedprio(thread, own.sched_priority + 1);
    pthread_detach(thread);
    return true;
}

} // namespace

Worker* Worker::create() {
    Worker* const worker = new Worker;
    sem_init(&worker->hasWork, 0, 0);
    if (startThread(loop, worker))
        return worker;
    delete worker;
    return nullptr;
}

void Worker::run(void (*function)(void*), void* argument) {
    work = function;
    workArgument = argument;
    begun = never;
    finished = false;
    store(tasksCore, sched_getcpu());
    sem_post(&hasWork);
}

bool Worker::finishesInAMoment(const volatile int& flag) {
    if (const int core = load(ownCore); core >= 0 && core != sched_getcpu()) {
        store(isWatched, true);
        spinUntil([&] { return flag || hasFinished(); });
        store(isWatched, false);
    }
    return hasFinished();
}

void Worker::awaitWork(bool expectsMore) {
    if (expectsMore && sched_getcpu() != load(tasksCore) &&
        spinUntil([this] { return sem_trywait(&hasWork) == 0; }))
        return;
    store(ownCore, -1);
    while (sem_wait(&hasWork) != 0) {
    }
    store(ownCore, sched_getcpu());
}

void* Worker::loop(void* worker) {
    Worker& self = *static_cast<Worker*>(worker);
    for (bool isInRun = false;;) {
        const int64_t idleSince = monotonicTime();
        self.awaitWork(isInRun);
        const int64_t time = monotonicTime();
        isInRun = time - idleSince < longestSpin;
        store(self.begun, time);
        self.work(self.workArgument);
        store(self.finished, true);
        if (!load(self.isWatched))
            pthread_kill(self.tasksThread, SIGALRM);
    }
}

} // namespace pearlrt::platform
