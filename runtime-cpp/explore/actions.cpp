#include "actions.hpp"

#include "../kernel/device.hpp"
#include "../kernel/events.hpp"
#include "../kernel/trace.hpp"
#include "notes.hpp"

namespace pearlrt::explore::actions {
namespace {

/// The interrupts that something outside the program can raise at any time.
std::vector<InterruptSource*> interrupts;
size_t lastRaised;

/// What a task has done in its latest stretch of readiness.
struct Effort {
    /// The `lastChange` of the task that began it.
    uint64_t stretch;
    Duration used;
    /// When its time slice has begun, or `never`.
    Time sliceBegunAt;
};

/// By the number of the task.
std::vector<Effort> efforts;

/// Null once a turn is over.
const TaskState* taskOfTurn;

/// The slices that have ended since a task got on or a timer fired.
size_t idleSlices;

Effort& effort() { return efforts[current->number]; }
Duration timeLeft() { return isInTask() && run->slowest != never ? run->slowest - effort().used : never; }
Duration sliceLeft() { return std::max<Duration>(effort().sliceBegunAt + timeSlice - currentTime(), 0); }
bool mayTake(Duration time) { return time < limits.stopAfter - currentTime() && time <= timeLeft(); }

/// A time slice may end at any step once its time has passed. It need not, for a rival that gets the
/// processor may use its own slice without getting any further. Passing the processor all the way round
/// without any progress would change nothing.
bool mayEndSlice() {
    size_t rivals = 0;
    for (const TaskState* task = current; isInTask() && rivals <= idleSlices && task->next != current;
         task = task->next)
        ++rivals;
    return rivals > idleSlices && run->slowest >= timeSlice;
}

bool mayFire() { return Timer::nextDue() < limits.stopAfter && (isInTask() || isAnythingAwaited()); }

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
    notes::add(Event::NextFirings);
    passUntil(Timer::nextDue(), "");
    idleSlices = 0;
    Timer::fireDue(currentTime());
    dispatch();
}

void endSlice() {
    notes::add(Event::SliceEnd);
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
    // This only saves decisions, so other runs cover all that can follow.
    notes::stop();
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

void arrive() {
    Effort& own = effort();
    const bool beginsStretch = own.stretch != current->lastChange;
    if (beginsStretch)
        own = {current->lastChange, 0, never};
    if (beginsStretch || taskOfTurn != current) {
        const bool beginsSlice = own.sliceBegunAt == never;
        own.sliceBegunAt = beginsSlice ? currentTime() : own.sliceBegunAt;
        taskOfTurn = current;
        notes::beginTurn(beginsStretch, beginsSlice, timeLeft());
    }
    notes::arrive();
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
    if (mayEndSlice() && !isPossible({0, Action::Slice, 0}))
        notes::offerSliceEnd();
    if (mayFire())
        notes::offerFirings(isPossible({0, Action::Delay, 0}));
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
    if ((endsSlice ? currentTime() + sliceLeft() : Timer::nextDue()) < limit)
        return endsSlice ? endSlice() : fire(), true;
    // A task may be waiting in a loop for the clock to move.
    const Time soon = currentTime() + std::min(millisecond + currentTime() / 16, second);
    if (!run->hasReadClock || soon >= limit)
        return false;
    passUntil(soon, "");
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
