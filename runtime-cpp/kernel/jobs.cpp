#include "jobs.hpp"

#include "../platform/threads.hpp"
#include "device.hpp"
#include "waiting.hpp"

namespace pearlrt {
namespace {

/// So many queues can be held up by slow calls before the others have to wait too.
constexpr size_t mostWorkers = 32;

/// Most calls are over within this time. Until then less urgent tasks stay behind the one that waits, so that
/// the order of tasks is the same as under virtual time unless the device really is slow.
constexpr Duration quickCall = 500;

/// The longest that the system may take to let a worker begin, for the same purpose.
constexpr Duration longestWakeUp = 10 * millisecond;

struct Post {
    platform::Worker* worker;
    /// Null while the worker is idle.
    JobQueue* queue;
} posts[mostWorkers];

size_t workerCount, busyWorkers;

/// The queues that wait for a worker.
JobQueue* firstInLine;
JobQueue** behindLastInLine = &firstInLine;

bool hasEnded;

bool canAnotherTaskRun() {
    return anyOtherTaskReady() || Timer::anyEssential() || Watch::any() || busyWorkers != 0 ||
           InterruptSource::anyAwaited();
}

/// Null if all workers are busy, and no further one can be had.
Post* idlePost() {
    for (Post* post = posts; post != posts + workerCount; ++post)
        if (!post->queue)
            return post;
    platform::Worker* const worker = workerCount < mostWorkers ? platform::Worker::create() : nullptr;
    return worker ? &(posts[workerCount++] = {worker, nullptr}) : nullptr;
}

} // namespace

void Job::drop() {
    if (--owners == 0)
        delete this;
}

int64_t Job::await(const char* what, const char* name) {
    if (!done)
        queue->start();
    while (!done) {
        if (const Duration patience = queue->patienceLeft(); patience > 0) {
            if (!queue->worker->finishesInAMoment(detail::attention))
                platform::sleepUnless(detail::attention, nullptr, 0,
                                      patience < quickCall ? patience : quickCall);
            JobQueue::collect();
            poll(current->site);
            dispatch();
        } else {
            awaitWakeUp(waiters, what, name);
        }
    }
    return result;
}

void Job::complete() {
    done = true;
    conclude();
    wakeAll(waiters);
    drop();
}

bool JobQueue::worksAtOnce(Caller caller) const {
    return pace == Pace::Quick && !first && !isStarted &&
           (isVirtualTime() || hasEnded || (caller == Caller::Statement && !canAnotherTaskRun()));
}

void JobQueue::submit(Job& job, Caller caller) {
    if (worksAtOnce(caller)) {
        job.result = job.perform();
        return job.complete();
    }
    add(job);
    start();
}

int64_t JobQueue::run(Job& job, const char* what, const char* name) {
    const Retained retained(&job);
    submit(job, Caller::Statement);
    return job.await(what, name);
}

void JobQueue::add(Job& job) {
    job.queue = this;
    *behindLast = &job;
    behindLast = &job.next;
}

void JobQueue::start() {
    if (isStarted || !first)
        return;
    isStarted = true;
    startedAt = platform::monotonicTime();
    nextInLine = nullptr;
    *behindLastInLine = this;
    behindLastInLine = &nextInLine;
    assignWorkers();
}

void JobQueue::assignWorkers() {
    while (JobQueue* const queue = firstInLine) {
        Post* const post = idlePost();
        if (!post && workerCount != 0)
            return;
        if (!(firstInLine = queue->nextInLine))
            behindLastInLine = &firstInLine;
        queue->batch = queue->first;
        queue->first = nullptr;
        queue->behindLast = &queue->first;
        if (post) {
            ++busyWorkers;
            post->queue = queue;
            (queue->worker = post->worker)->run(performBatch, queue);
        } else {
            // Where the system allows no thread at all, holding up the tasks is better than failing.
            performBatch(queue);
            queue->completeBatch();
        }
    }
}

void JobQueue::performBatch(void* queue) {
    for (Job* job = static_cast<JobQueue*>(queue)->batch; job; job = job->next)
        job->result = job->perform();
}

void JobQueue::completeBatch() {
    Job* job = batch;
    worker = nullptr;
    isStarted = false;
    start();
    // From here on the queue may be gone.
    while (job) {
        Job* const following = job->next;
        job->complete();
        job = following;
    }
}

Duration JobQueue::patienceLeft() const {
    if (pace == Pace::Slow || !worker)
        return 0;
    const int64_t begun = worker->busySince();
    return (begun == never ? startedAt + longestWakeUp : begun + quickCall) - platform::monotonicTime();
}

void JobQueue::collect() {
    for (Post* post = posts; busyWorkers != 0 && post != posts + workerCount; ++post) {
        if (JobQueue* const queue = post->queue; queue && post->worker->hasFinished()) {
            post->queue = nullptr;
            --busyWorkers;
            queue->completeBatch();
            assignWorkers();
        }
    }
}

bool JobQueue::anyAtWork() { return busyWorkers != 0; }

void JobQueue::awaitAll() {
    const int unset = 0;
    for (collect(); anyAtWork(); collect())
        platform::sleepUnless(unset, nullptr, 0, quickCall);
}

void JobQueue::finishAll() {
    hasEnded = true;
    awaitAll();
}

} // namespace pearlrt
