// A time slice may end at any step once its time has passed. It need not, for a rival that gets the
// processor may use its own slice without getting any further.

#include "actions.hpp"

#include "../kernel/device.hpp"
#include "../kernel/events.hpp"
#include "../kernel/trace.hpp"

#include <map>

namespace pearlrt::explore::actions {
namespace {

/// With more timers, a run notes no timing.
constexpr size_t mostTimers = 64;

/// The interrupts that something outside the program can raise at any time.
std::vector<InterruptSource*> interrupts;
size_t lastRaised;

/// What a task has done in its latest stretch of readiness.
struct Effort {
    /// The `lastChange` of the task that began it.
    uint64_t stretch;
    /// The processor time used in it, and how much of that any timing needs that has the same order of
    /// events.
    Duration used, needed;
    /// When its time slice has begun, or `never`.
    Time sliceBegunAt;
    Moment sliceStart;
};

/// By the number of the task.
std::vector<Effort> efforts;

/// For the points of this turn, the `needed` of its task at that point.
std::map<uint32_t, Duration> neededAt;

struct KnownTimer {
    const Timer* timer;
    Moment due;
};

std::vector<KnownTimer> timers;

/// The present, but for its counts and dues. Null stands for the task of a turn that is over.
Situation present;
const TaskState* taskOfTurn;

/// Whether the next step can be put off independently of the last one, and so needs a point.
bool needsPoint = true;

/// Whether `present` is complete, and whether it is the last of the noted situations.
bool isDescribed, isSituationNoted;

/// Whether the run has taken a long slice. That only saves decisions, so other runs cover all that can
/// follow.
bool isRedundant;

/// The slices that have ended since a task got on or a timer fired.
size_t idleSlices;

Effort& effort() { return efforts[current->number]; }
bool notesTiming() { return run->listsOffers && !run->timing.isIncomplete && !isRedundant; }
Duration timeLeft() { return isInTask() && run->slowest != never ? run->slowest - effort().used : never; }
Duration sliceLeft() { return std::max<Duration>(effort().sliceBegunAt + timeSlice - currentTime(), 0); }
bool mayTake(Duration time) { return time < limits.stopAfter - currentTime() && time <= timeLeft(); }

/// Passing the processor all the way round without any progress would change nothing.
bool mayEndSlice() {
    size_t rivals = 0;
    for (const TaskState* task = current; isInTask() && rivals <= idleSlices && task->next != current;
         task = task->next)
        ++rivals;
    return rivals > idleSlices && run->slowest >= timeSlice;
}

bool mayFire() { return Timer::nextDue() < limits.stopAfter && (isInTask() || isAnythingAwaited()); }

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

void note(Event::Kind kind) {
    if (notesTiming()) {
        present.now = run->timing.add(describePresent(), {kind, 0}, run->steps);
        const auto known = neededAt.emplace(present.now.point, effort().needed - present.now.offset).first;
        effort().needed = std::max(effort().needed, known->second + present.now.offset);
    }
    isDescribed = isSituationNoted = false;
    needsPoint = kind != Event::Progress;
}

/// The present changes if it forgets any.
template <class Test>
void forgetTimers(Test isOver) {
    const auto rest = std::remove_if(timers.begin(), timers.end(), isOver);
    needsPoint |= rest != timers.end();
    timers.erase(rest, timers.end());
}

void passUntil(Time time, const char* consequence) {
    const Duration length = time - currentTime();
    if (isInTask() && trace::isOn && length > 0)
        trace::note(*current, "delay", current->site, "computes for %.9g s%s", double(length) / second,
                    consequence);
    effort().used += isInTask() ? length : 0;
    run->longestStretch = std::max(run->longestStretch, run->stepsAtThisTime);
    run->stepsAtThisTime = 0;
    jumpTo(time);
}

void fire() {
    note(Event::NextFirings);
    passUntil(Timer::nextDue(), "");
    idleSlices = 0;
    Timer::fireDue(currentTime());
    dispatch();
}

void endSlice() {
    note(Event::SliceEnd);
    if (trace::isOn && sliceLeft() == 0)
        trace::note(*current, "delay", current->site, "has used up its time slice");
    passUntil(currentTime() + sliceLeft(), ", which ends its time slice");
    effort().sliceBegunAt = never;
    taskOfTurn = nullptr;
    ++idleSlices;
    // The first charge only begins the kernel's count.
    chargeSlice(0);
    chargeSlice(timeSlice);
    dispatch();
}

bool isSliceEndNext() { return sliceLeft() < Timer::nextDue() - currentTime(); }

void computeThroughSlice() {
    isRedundant = true;
    for (const uint64_t stretch = current->lastChange; stretch == current->lastChange; arrive()) {
        if (!mayEndSlice() || !mayTake(sliceLeft()))
            return;
        if (isSliceEndNext())
            return endSlice();
        fire();
    }
}

bool isPossible(const Decision& decision) {
    switch (decision.action) {
    case Action::Delay:
        return mayFire() && mayTake(Timer::nextDue() - currentTime());
    case Action::Slice:
    case Action::LongSlice:
        return mayEndSlice() && mayTake(sliceLeft()) &&
               isSliceEndNext() == (decision.action == Action::Slice);
    case Action::Interrupt:
        return size_t(decision.amount) < interrupts.size() &&
               interrupts[size_t(decision.amount)]->isAwaited();
    case Action::Pause:
        return decision.amount >= 0 && decision.amount <= longestPause();
    default:
        return false;
    }
}

void offerInOtherTiming(Action action, Event event) {
    Timing& timing = run->timing;
    if (!isSituationNoted)
        timing.isIncomplete |= !timing.situations.add(describePresent());
    isSituationNoted = true;
    if (!timing.isIncomplete)
        run->hasDroppedOffers |=
            !run->offers.add({{run->steps, action, 0}, true, timing.situations.size() - 1, event});
}

void listOffersInOtherTimings() {
    if (mayEndSlice() && !isPossible({0, Action::Slice, 0}))
        offerInOtherTiming(Action::Slice, {Event::SliceEnd, 0});
    if (!mayFire())
        return;
    const Situation situation = describePresent();
    const Due* const dues = run->timing.dues.begin() + situation.firstDue;
    const bool isNextCovered =
        std::count_if(dues, dues + situation.dueCount, [](const Due& due) { return due.isNext; }) == 1 &&
        isPossible({0, Action::Delay, 0});
    for (uint32_t index = 0; index < situation.dueCount; ++index)
        if (!(dues[index].isNext && isNextCovered))
            offerInOtherTiming(Action::Delay, {Event::Firing, index});
}

} // namespace

void prepare(bool hasScript) {
    efforts.resize(allTasks().count + 1);
    for (Device& device : Device::all()) {
        InterruptSource* const interrupt = dynamic_cast<InterruptSource*>(&device);
        if (interrupt && !hasScript && strcmp(device.info.systemName, "SoftInt") != 0) {
            interrupt->external = true;
            interrupts.push_back(interrupt);
        }
    }
}

void noteTimer(const Timer& timer) {
    if (!run || !notesTiming())
        return;
    forgetTimers([&timer](const KnownTimer& known) { return known.timer == &timer; });
    needsPoint = true;
    timers.push_back({&timer, present.now + std::min(timer.due - currentTime(), limits.stopAfter)});
    run->timing.isIncomplete |= timers.size() > mostTimers;
}

void arrive() {
    Effort& own = effort();
    if (own.stretch != current->lastChange) {
        own = {current->lastChange, 0, 0, never, {}};
        taskOfTurn = nullptr;
    }
    if (taskOfTurn != current) {
        taskOfTurn = current;
        if (own.sliceBegunAt == never) {
            own.sliceBegunAt = currentTime();
            own.sliceStart = present.now;
        }
        present.turnStart = present.now;
        present.sliceStart = own.sliceStart;
        present.turnLeft = timeLeft();
        present.longestTurn = timeLeft() == never ? never : run->slowest - own.needed;
        if (notesTiming())
            neededAt = {{present.now.point, own.needed - present.now.offset}};
        needsPoint = true;
    }
    forgetTimers([](const KnownTimer& known) { return !known.timer->isRunning(); });
    if (needsPoint) {
        isDescribed = false;
        note(Event::Progress);
    }
}

void noteProgress() { idleSlices = 0; }

const std::vector<Decision>& possible() {
    static std::vector<Decision> decisions;
    decisions.clear();
    const auto consider = [](Action action, size_t amount) {
        if (const Decision decision{run->steps, action, int64_t(amount)}; isPossible(decision))
            decisions.push_back(decision);
    };
    for (const Action action : {Action::Delay, Action::Slice, Action::LongSlice})
        if (isInTask())
            consider(action, 0);
    for (size_t index = 0; index < interrupts.size(); ++index)
        consider(Action::Interrupt, index);
    return decisions;
}

void listOffers() {
    for (const Decision& decision : possible())
        run->hasDroppedOffers |= !run->offers.add({decision, false, 0, {}});
    if (notesTiming())
        listOffersInOtherTimings();
    run->hasMissedTimings |= run->timing.isIncomplete && (mayEndSlice() || mayFire());
}

Duration longestPause() {
    return std::min(std::min(Timer::nextDue(), limits.stopAfter) - 1 - currentTime(), timeLeft());
}

bool perform(const Decision& decision) {
    if (!isPossible(decision))
        return false;
    if (decision.action == Action::Pause) {
        passUntil(currentTime() + decision.amount, "");
    } else if (decision.action == Action::Interrupt) {
        interrupts[size_t(decision.amount)]->occur();
        idleSlices = 0;
        dispatch();
    } else {
        decision.action == Action::Delay   ? fire()
        : decision.action == Action::Slice ? endSlice()
                                           : computeThroughSlice();
    }
    return true;
}

bool forceNextEvent(Time limit) {
    const bool endsSlice = isInTask() && current->next != current && isSliceEndNext();
    if ((endsSlice ? currentTime() + sliceLeft() : Timer::nextDue()) >= limit)
        return false;
    endsSlice ? endSlice() : fire();
    return true;
}

bool raiseAnyInterrupt() {
    for (size_t tried = 0; tried < interrupts.size(); ++tried)
        if (perform({0, Action::Interrupt, int64_t(++lastRaised % interrupts.size())}))
            return true;
    return false;
}

bool isAnythingAwaited() {
    return Timer::anyEssential() || Watch::any(Urgency::Internal) || InterruptSource::anyAwaited();
}

} // namespace pearlrt::explore::actions
