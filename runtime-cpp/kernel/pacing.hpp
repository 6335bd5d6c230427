// Keeps the tasks' thread within the share of the processor that the system grants to real-time threads.
//
// A thread that takes more is stopped for tens of milliseconds, urgent tasks and all. So the least urgent
// task that computes takes short rests, and any event ends a rest at once.
#pragma once

#include <pearl/base.hpp>

namespace pearlrt {

/// Decides when to rest, from times and priorities alone.
class Pacing {
public:
    /// The system grants `runtime` in each `period`. A twentieth of the period is kept as a margin.
    Pacing(Duration runtime, Duration period)
        : share(runtime * whole / period > whole / 10 ? runtime * whole / period - whole / 20
                                                      : runtime * whole / period / 2 + 1),
          tolerated((runtime * whole / period - share + 1) * period * 2 / 5) {}

    /// Enters that the thread has computed for `used` within the last `elapsed`.
    void account(Duration elapsed, Duration used) {
        debt += used * whole - (elapsed < day ? elapsed : day) * share;
        if (debt <= 0)
            debt = background = 0;
    }

    /// Whether the thread should rest soon.
    bool isOverdrawn() const { return debt > tolerated; }

    /// How long to rest now, if at all. The arguments are the priorities of the task that an event has
    /// interrupted, and of the one that is to run next.
    Duration rest(int interrupted, int next) {
        // If the debt goes on growing, the task that was the background no longer gets its turn.
        if (interrupted > background || debt > tolerated * 3 / 2)
            background = interrupted;
        return isOverdrawn() && next >= background ? (debt - tolerated) / share + shortestRest : 0;
    }

    /// While the thread is overdrawn, it looks for a moment to rest this often.
    static constexpr Duration retryInterval = 200;

private:
    static constexpr int64_t whole = 1000;
    static constexpr Duration shortestRest = 500;

    /// The part of the `whole` for which the thread computes in the long run.
    const int64_t share;
    /// The processor time that has been used beyond that share, times `whole`, and how much needs no rest.
    const int64_t tolerated;
    int64_t debt = 0;
    /// The least urgent priority that has computed while there was a debt.
    int background = 0;
};

} // namespace pearlrt
