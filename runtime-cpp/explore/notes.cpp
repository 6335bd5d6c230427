#include "notes.hpp"

#include "../kernel/events.hpp"
#include "../kernel/scheduler.hpp"

#include <map>

namespace pearlrt::explore::notes {
namespace {

/// With more timers, a run notes no timing.
constexpr size_t mostTimers = 64;

/// What is known of a task's latest stretch of readiness.
struct Stretch {
    /// The processor time that any timing needs for it that has the same order of events.
    Duration needed;
    Moment sliceStart;
};

std::map<const TaskState*, Stretch> stretches;

/// For the points of this turn, the `needed` of its task at that point.
std::map<uint32_t, Duration> neededAt;

struct KnownTimer {
    const Timer* timer;
    Moment due;
};

std::vector<KnownTimer> timers;

/// The present, but for its counts and dues.
Situation present;

/// Whether the next step can be put off independently of the last one, and so needs a point.
bool needsPoint = true;

/// Whether `present` is complete, and whether it is the last of the noted situations.
bool isDescribed, isSituationNoted;

bool isStopped;

Stretch& own() { return stretches[current]; }
bool isOn() { return run->listsOffers && !run->timing.isIncomplete && !isStopped; }

/// Completes `present`, and adds its dues to the notes.
const Situation& describePresent() {
    Timing& timing = run->timing;
    if (isDescribed)
        return present;
    isDescribed = true;
    present.boundCount = timing.bounds.size();
    present.pointCount = timing.points.size();
    present.firstDue = timing.dues.size();
    for (const KnownTimer& known : timers) {
        const auto comesFirst = [&known](const KnownTimer& other) {
            return other.due.point == known.due.point &&
                   std::pair(other.due.offset, &other) < std::pair(known.due.offset, &known);
        };
        if (std::none_of(timers.begin(), timers.end(), comesFirst))
            timing.isIncomplete |= !timing.dues.add({known.due, known.timer->due == Timer::nextDue()});
    }
    present.dueCount = timing.dues.size() - present.firstDue;
    return present;
}

/// The present changes if it forgets any.
template <class Test>
void forgetTimers(Test isOver) {
    const auto rest = std::remove_if(timers.begin(), timers.end(), isOver);
    needsPoint |= rest != timers.end();
    timers.erase(rest, timers.end());
}

void offer(Action action, Event event) {
    Timing& timing = run->timing;
    if (!isSituationNoted)
        timing.isIncomplete |= !timing.situations.add(describePresent());
    isSituationNoted = true;
    if (!timing.isIncomplete)
        run->hasDroppedOffers |=
            !run->offers.add({{run->steps, action, 0}, true, timing.situations.size() - 1, event});
}

} // namespace

void noteTimer(const Timer& timer) {
    if (!run || !isOn())
        return;
    forgetTimers([&timer](const KnownTimer& known) { return known.timer == &timer; });
    needsPoint = true;
    timers.push_back({&timer, present.now + std::min(timer.due - currentTime(), limits.stopAfter)});
    run->timing.isIncomplete |= timers.size() > mostTimers;
}

void beginTurn(bool beginsStretch, bool beginsSlice, Duration timeLeft) {
    if (!isOn())
        return;
    Stretch& stretch = own();
    stretch = {beginsStretch ? 0 : stretch.needed, beginsSlice ? present.now : stretch.sliceStart};
    present.turnStart = present.now;
    present.sliceStart = stretch.sliceStart;
    present.turnLeft = timeLeft;
    present.longestTurn = timeLeft == never ? never : run->slowest - stretch.needed;
    neededAt = {{present.now.point, stretch.needed - present.now.offset}};
    needsPoint = true;
}

void arrive() {
    forgetTimers([](const KnownTimer& known) { return !known.timer->isRunning(); });
    if (needsPoint) {
        isDescribed = false;
        add(Event::Progress);
    }
}

void add(Event::Kind kind) {
    if (isOn()) {
        present.now = run->timing.add(describePresent(), {kind, 0}, run->steps);
        const auto known = neededAt.emplace(present.now.point, own().needed - present.now.offset).first;
        own().needed = std::max(own().needed, known->second + present.now.offset);
    }
    isDescribed = isSituationNoted = false;
    needsPoint = kind != Event::Progress;
}

void stop() { isStopped = true; }

void offerSliceEnd() {
    if (isOn())
        offer(Action::Slice, {Event::SliceEnd, 0});
    run->hasMissedTimings |= run->timing.isIncomplete;
}

void offerFirings(bool canNextFire) {
    if (isOn()) {
        const Situation situation = describePresent();
        const Due* const dues = run->timing.dues.begin() + situation.firstDue;
        const auto nextCount =
            std::count_if(dues, dues + situation.dueCount, [](const Due& due) { return due.isNext; });
        for (uint32_t index = 0; index < situation.dueCount; ++index)
            if (!(dues[index].isNext && nextCount == 1 && canNextFire))
                offer(Action::Delay, {Event::Firing, index});
    }
    run->hasMissedTimings |= run->timing.isIncomplete;
}

} // namespace pearlrt::explore::notes
