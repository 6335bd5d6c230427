// Where a program that is built for `smallpearl explore` behaves differently. Only such a program links
// the folder `explore`, which implements this.
#pragma once

namespace pearlrt {

class Timer;

class Explorer {
public:
    /// Called once the tasks exist. Returns in a process of its own for each run.
    virtual void beginRuns() = 0;

    /// In place of `startEvents`.
    virtual void start(bool hasScript) = 0;

    /// In place of `serveEvents`; called at every poll.
    virtual void poll() = 0;

    /// Called when no task is ready. Returns false if nothing can happen any more.
    virtual bool passTime() = 0;

    /// A timer has been started.
    virtual void noteTimer(const Timer& timer) = 0;

    /// The program is about to act on what the clock shows.
    virtual void noteClockReading() = 0;

    /// Ends the process of a run.
    virtual void exit(int exitStatus) = 0;

    /// The path that stands for `path` in the scratch folder. Makes the folders above it.
    virtual const char* scratchPath(const char* path) = 0;

    /// Copies a file of the user's to the scratch folder, when a run first opens it.
    virtual void borrow(const char* folder, const char* name) = 0;

protected:
    ~Explorer() = default;
};

/// Null in an ordinary program.
extern Explorer* explorer;

inline void noteClockReading() {
    if (explorer)
        explorer->noteClockReading();
}

} // namespace pearlrt
