// Work that can block, such as a call to a disc. Worker threads do it while the tasks go on.
#pragma once

#include "scheduler.hpp"

namespace pearlrt {

namespace platform {
class Worker;
}

class JobQueue;

/// Who has work done.
enum class Caller {
    /// A statement of the executing task, which can wait for it.
    Statement,
    /// Code that cannot wait, and may be about to ready some task.
    Other,
};

/// One piece of such work. It is made with `new` and owns all that `perform` touches, since it goes on if its
/// task is terminated. It is deleted once it is done and nobody retains it.
class Job {
public:
    Job() = default;
    Job(const Job&) = delete;

    void retain() { ++owners; }
    void drop();

    bool isDone() const { return done; }

    /// Blocks the executing task until the job is done, and returns `result`. The caller retains the job.
    /// `what` and `name` complete "waits for".
    int64_t await(const char* what, const char* name);

    /// What `perform` has returned.
    int64_t result = 0;

protected:
    virtual ~Job() = default;

    /// Runs on any thread. Returns minus an error number if it fails.
    virtual int64_t perform() = 0;

    /// Runs afterwards on the tasks' thread, and must not wait. The last job of a queue may delete that.
    virtual void conclude() {}

    bool isRetained() const { return owners > 1; }

private:
    friend class JobQueue;
    void complete();

    JobQueue* queue = nullptr;
    Job* next = nullptr;
    /// The queue counts as one, until the job is done.
    int owners = 1;
    bool done = false;
    TaskQueue waiters;
};

/// A job that needs nothing but the values that its function has captured.
template <class Function>
class Call final : public Job {
public:
    explicit Call(Function work) : function(work) {}

private:
    int64_t perform() override { return function(); }

    Function function;
};

/// Retains a job to the end of the scope, or until the executing task is terminated. The job may be null.
class Retained final : public Cleanup {
public:
    explicit Retained(Job* wanted) : job(wanted) {
        if (job)
            job->retain();
    }

    ~Retained() { abandon(); }

    void abandon() override {
        if (job)
            job->drop();
    }

private:
    Job* const job;
};

/// Jobs that are done one after the other. Different queues do not hold each other up.
class JobQueue {
public:
    enum class Pace {
        /// Most jobs take no time to speak of, as on a disc whose data the system has in memory.
        Quick,
        /// Every job takes long, so its task is always blocked, on either clock.
        Slow,
    };

    explicit JobQueue(Pace usual = Pace::Quick) : pace(usual) {}
    JobQueue(const JobQueue&) = delete;

    /// Whether a job would be done at once, on the tasks' thread. That is so if it is quick, has none before
    /// it and can delay no other task: under virtual time, at the end, and in a statement while no other task
    /// can run.
    bool worksAtOnce(Caller caller) const;

    /// Has the job done, without waiting for a worker.
    void submit(Job& job, Caller caller);

    /// Has the job done, and waits like `Job::await`.
    int64_t run(Job& job, const char* what, const char* name);

    /// Adds a job that can lie until the queue is started, so that a worker gets many in one go.
    void add(Job& job);
    void start();

    /// Concludes the jobs that the workers have finished, and wakes their tasks.
    static void collect();

    static bool anyAtWork();

    /// Holds up the program until all queues that have been started are empty.
    static void awaitAll();

    /// Does so at the end of the program. Every further job is done at once.
    static void finishAll();

private:
    friend class Job;

    static void assignWorkers();
    static void performBatch(void* queue);
    void completeBatch();
    Duration patienceLeft() const;

    const Pace pace;

    /// The jobs that no worker has been given yet.
    Job* first = nullptr;
    Job** behindLast = &first;

    /// The jobs that `worker` has.
    Job* batch = nullptr;
    platform::Worker* worker = nullptr;

    /// Whether it has a worker, or is in the line for one.
    bool isStarted = false;
    JobQueue* nextInLine = nullptr;
    int64_t startedAt = 0;
};

} // namespace pearlrt
