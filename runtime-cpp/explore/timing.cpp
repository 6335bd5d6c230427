#include "timing.hpp"

#include "../kernel/events.hpp"
#include "../kernel/scheduler.hpp"

namespace pearlrt::explore {

template <class Take>
void Timing::forEachBound(const Situation& situation, Event event, Take take) const {
    const Moment then{situation.pointCount, 0};
    take({then, situation.now, false});
    take({{0, limits.stopAfter}, then + 1, false});
    if (situation.longestTurn != never)
        take({situation.turnStart + situation.longestTurn, then, false});
    if (situation.turnLeft != situation.longestTurn)
        take({situation.turnStart + situation.turnLeft, then, true});
    if (event.kind == Event::SliceEnd)
        take({then, situation.sliceStart + timeSlice, false});
    for (uint32_t index = 0; index < situation.dueCount; ++index) {
        const Due& due = dues[situation.firstDue + index];
        const bool fires =
            event.kind == Event::Firing ? index == event.due : event.kind == Event::NextFirings && due.isNext;
        take({due.moment, then + !fires, false});
        if (fires)
            take({then, due.moment, false});
    }
}

void Timing::clear() {
    isIncomplete = false;
    points.cutTo(0);
    bounds.cutTo(0);
    dues.cutTo(0);
    situations.cutTo(0);
    points.add({});
}

Moment Timing::add(const Situation& situation, Event event, uint32_t step) {
    const bool isFiring = event.kind == Event::NextFirings;
    isIncomplete |= !points.add({isFiring ? 0 : step, situation.now});
    forEachBound(situation, event, [this](const Bound& bound) { isIncomplete |= !bounds.add(bound); });
    // A cycle keeps the point at which it was set, so that its firings are known to keep their distance.
    for (uint32_t index = 0; isFiring && index < situation.dueCount; ++index)
        if (const Due& due = dues[situation.firstDue + index]; due.isNext)
            return due.moment;
    return {situation.pointCount, 0};
}

/// Puts points off until the bounds hold. Fails if that moves the start, or the point of the new event, which
/// `more` is about: the first shows that it comes too late, and the second that it must come after itself.
bool Solver::settle(Times& times, size_t boundCount, const std::vector<Bound>& more, bool heedsSoft) const {
    for (bool hasMoved = true; hasMoved;) {
        hasMoved = false;
        const Time eventTime = times.back();
        const auto apply = [&](const Bound& bound) {
            const Time least = times[bound.earlier.point] + bound.earlier.offset - bound.later.offset;
            if (times[bound.later.point] < least && (heedsSoft || !bound.isSoft)) {
                times[bound.later.point] = least;
                hasMoved = true;
            }
        };
        std::for_each(more.begin(), more.end(), apply);
        for (size_t index = boundCount; index-- != 0;)
            apply(timing.bounds[index]);
        std::for_each(timing.bounds.begin(), timing.bounds.begin() + boundCount, apply);
        if (times.front() != 0 || (!more.empty() && times.back() != eventTime))
            return false;
    }
    return true;
}

std::optional<Solver::Times> Solver::solve(const Situation& situation, Event event, bool heedsSoft) {
    Times& known = earliest[heedsSoft];
    if (known.size() != situation.pointCount) {
        known.resize(situation.pointCount);
        settle(known, situation.boundCount, {}, heedsSoft);
    }
    std::vector<Bound> more;
    Time eventTime = 0;
    timing.forEachBound(situation, event, [&](const Bound& bound) {
        more.push_back(bound);
        if (bound.later.point == situation.pointCount && (heedsSoft || !bound.isSoft))
            eventTime = std::max(eventTime, known[bound.earlier.point] + bound.earlier.offset);
    });
    Times times = known;
    times.push_back(eventTime);
    return settle(times, situation.boundCount, more, heedsSoft) ? std::optional(times) : std::nullopt;
}

std::optional<std::vector<Pause>> Solver::solve(uint32_t index, Event event, uint32_t step) {
    const Situation& situation = timing.situations[index];
    const std::optional<Times> possible = solve(situation, event, false);
    if (!possible)
        return std::nullopt;
    const Times times = solve(situation, event, true).value_or(*possible);
    std::vector<Pause> pauses;
    for (uint32_t point = 1; point < times.size(); ++point) {
        const Timing::Point way =
            point < situation.pointCount
                ? timing.points[point]
                : Timing::Point{event.kind == Event::SliceEnd ? step : 0, situation.now};
        const Duration length = times[point] - times[way.previous.point] - way.previous.offset;
        if (way.step != 0 && length != 0)
            pauses.push_back({way.step, length});
    }
    return pauses;
}

} // namespace pearlrt::explore
