// Which other timings lead a run to the same step, and to another event there.
//
// How long a task computes matters only through the order of events. So a run notes what its order says about
// its moments, as bounds on their differences. A timer, for one, is due a fixed time after the moment at
// which it was set. Solving those bounds together with the ones of another event gives the pauses that bring
// it about.
#pragma once

#include "../kernel/clock.hpp"
#include "fixed_list.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace pearlrt::explore {

/// A fixed time after a *point*, whose own time is open. Point 0 is the start of the program.
struct Moment {
    uint32_t point;
    Duration offset;

    Moment operator+(Duration more) const { return {point, offset + more}; }
};

/// One moment lies at or after another.
struct Bound {
    Moment later, earlier;
    /// It holds only while the earlier turns of a task take as long as in this run. Those that are not soft
    /// hold for all timings, but do not suffice.
    bool isSoft;
};

/// The first of the timers that were set at one point. Their order among themselves cannot change.
struct Due {
    Moment moment;
    /// Whether no timer is due before it in this run.
    bool isNext;
};

/// What is known at a step. A *turn* is a time for which one task has the processor, or none.
struct Situation {
    uint32_t boundCount, pointCount;
    uint32_t firstDue, dueCount;
    Moment now, turnStart;
    /// Where the first turn in the time slice of the task began.
    Moment sliceStart;
    /// What the task has left of its processor time for this turn: in any timing at most, and in this run.
    Duration longestTurn, turnLeft;
};

/// What happens next in a situation.
struct Event {
    enum Kind : uint32_t {
        /// The task gets to a step.
        Progress,
        SliceEnd,
        /// The timer `due` of the situation fires, before all others.
        Firing,
        /// All that are next in this run fire together.
        NextFirings
    };

    Kind kind;
    uint32_t due;
};

/// A task computes for some time at a step, or nothing happens for that long.
struct Pause {
    uint32_t step;
    Duration length;
};

/// The notes of one run.
struct Timing {
    struct Point {
        /// Where a pause leads to it from `previous`; 0 if a firing does.
        uint32_t step;
        Moment previous;
    };

    void clear();

    /// Notes that `event` happens at `step`, and gives its moment. Sets `isIncomplete` if there is no room.
    Moment add(const Situation& situation, Event event, uint32_t step);

    /// Calls `take` with each bound on the new point at which `event` happens.
    template <class Take>
    void forEachBound(const Situation& situation, Event event, Take take) const;

    bool isIncomplete;
    FixedList<Point, 1 << 13> points;
    FixedList<Bound, 1 << 15> bounds;
    FixedList<Due, 1 << 15> dues;
    FixedList<Situation, 1 << 13> situations;
};

/// Finds timings for other events. It must be asked in the order of the situations.
class Solver {
public:
    explicit Solver(const Timing& notes) : timing(notes) {}

    /// The pauses that bring about `event` at `step`, as early as can be. Nothing if no timing does. A timing
    /// that breaks soft bounds is given for want of a better one, and its run may stray.
    std::optional<std::vector<Pause>> solve(uint32_t situation, Event event, uint32_t step);

private:
    using Times = std::vector<Time>;

    bool settle(Times& times, size_t boundCount, const std::vector<Bound>& more, bool heedsSoft) const;
    std::optional<Times> solve(const Situation& situation, Event event, bool heedsSoft);

    const Timing& timing;
    /// The earliest times of the points up to the last situation, without and with the soft bounds.
    Times earliest[2];
};

} // namespace pearlrt::explore
