// One run: lets time pass and interrupts occur where its plan says so, and only as 7.2 permits.

#include "run.hpp"

#include "../kernel/device.hpp"
#include "../kernel/events.hpp"
#include "../kernel/explorer.hpp"
#include "../kernel/trace.hpp"
#include "../kernel/watchdog.hpp"

#include <pearl/explore.hpp>
#include <unistd.h>

namespace pearlrt {
namespace explore {
namespace {

/// So many polls count as much as one step.
constexpr uint32_t pollsPerStep = 100;

/// In a program whose tasks wait in loops, time passes by itself after so many steps at one moment.
constexpr uint32_t spinningSteps = 500;

/// A deadlock among some tasks is looked for whenever all wait, and also after so many steps.
constexpr uint32_t stepsPerDeadlockTest = 128;

/// The action that an interrupt is has its own bit in a set.
constexpr size_t mostInterrupts = 62;

Run* run;
size_t followed;
uint32_t polls;
uint64_t lineSeed;

/// The interrupts that something outside the program can raise at any time.
InterruptSource* interrupts[mostInterrupts];
size_t interruptCount, lastRaised;

/// For each task, the processor time used in the stretch of readiness with this number.
struct Effort {
    uint64_t stretch;
    Duration used;
} * efforts;

[[noreturn]] void cutShort(Cut reason) {
    run->cut = reason;
    // Only a replay has output that anyone reads.
    if (!run->isReplay)
        _exit(0);
    endProgram(0);
}

void endStretch() {
    if (run->stepsAtThisTime > run->longestStretch)
        run->longestStretch = run->stepsAtThisTime;
    run->stepsAtThisTime = 0;
}

Duration& usedTime() {
    Effort& effort = efforts[current->number];
    if (effort.stretch != current->lastChange)
        effort = {current->lastChange, 0};
    return effort.used;
}

bool hasRival() { return current->next != current; }

Time sliceEnd() { return currentTime() + timeSlice - (current->sliceUsed > 0 ? current->sliceUsed : 0); }

Time nextEvent() { return hasRival() && sliceEnd() < Timer::nextDue() ? sliceEnd() : Timer::nextDue(); }

bool mayComputeUntil(Time time) {
    return time < limits.stopAfter && time - currentTime() <= run->slowest - usedTime();
}

/// The set of the actions that are possible now.
uint64_t possibleActions() {
    uint64_t actions = 0;
    if (isInTask() && mayComputeUntil(nextEvent())) {
        actions |= 1 << Delay;
        if (hasRival() && Timer::nextDue() < sliceEnd() && mayComputeUntil(sliceEnd()))
            actions |= 1 << Slice;
    }
    for (size_t index = 0; index < interruptCount; ++index)
        if (interrupts[index]->isAwaited())
            actions |= uint64_t(1) << (Interrupt + index);
    return actions;
}

/// Lets the executing task compute up to the next event. Tells whether that was the end of its slice.
bool computeToNextEvent() {
    const Time until = nextEvent();
    if (until >= limits.stopAfter)
        cutShort(Cut::Time);
    const Duration time = until - currentTime();
    const bool endsSlice = hasRival() && until == sliceEnd();
    if (trace::isOn && time > 0)
        trace::note(*current, "delay", current->site, "computes for %.9g s%s", double(time) / second,
                    endsSlice ? ", which ends its time slice" : "");
    usedTime() += time;
    endStretch();
    jumpTo(until);
    chargeSlice(0);
    chargeSlice(time);
    Timer::fireDue(until);
    dispatch();
    return endsSlice;
}

void perform(uint32_t action) {
    if (action == Delay) {
        computeToNextEvent();
    } else if (action == Slice) {
        const uint64_t stretch = current->lastChange;
        while (!computeToNextEvent() && hasRival() && stretch == current->lastChange &&
               mayComputeUntil(nextEvent())) {
        }
    } else {
        interrupts[action - Interrupt]->occur();
        dispatch();
    }
}

uint32_t randomAction(uint64_t actions) {
    for (uint64_t skipped = run->dice.roll() % uint64_t(__builtin_popcountll(actions)); skipped; --skipped)
        actions &= actions - 1;
    return uint32_t(__builtin_ctzll(actions));
}

bool isOpenToDice(Site site) {
    // Unlike the address, its distance from another constant is the same in every process.
    const uint64_t line = uintptr_t(site) - uintptr_t(&pollsPerStep);
    return (Dice::mix(line ^ lineSeed) & (run->dice.lineOdds - 1)) == 0;
}

/// Counts a step, and takes the action that is decided for it. Tells whether there was one.
bool offer() {
    if (anySignalUnhandled())
        endProgram(status::Failure);
    if (run->steps >= run->stepLimit)
        cutShort(Cut::Steps);
    const uint32_t number = ++run->steps;
    if (number % stepsPerDeadlockTest == 0)
        watchdog::searchNow();
    if (followed < run->plan.count) {
        const Decision decision = run->plan.list[followed];
        if (decision.step != number)
            return false;
        ++followed;
        if (decision.action >= 64 || !(possibleActions() >> decision.action & 1))
            return false;
        perform(decision.action);
        return true;
    }
    if (run->offers.count < run->offerLimit) {
        for (uint64_t actions = possibleActions(); actions; actions &= actions - 1)
            run->hasDroppedOffers |= !run->offers.add({number, uint32_t(__builtin_ctzll(actions))});
    } else if (run->dice.odds && isOpenToDice(current->site) &&
               (run->dice.roll() & (run->dice.odds - 1)) == 0) {
        const uint64_t actions = possibleActions();
        if (actions && run->plan.add({number, randomAction(actions)})) {
            perform(run->plan.list[followed++].action);
            return true;
        }
    }
    return false;
}

void takeStep() {
    while (offer()) {
    }
    if (++run->stepsAtThisTime >= spinningSteps && run->endsSpinning && nextEvent() < limits.stopAfter) {
        computeToNextEvent();
        while (offer()) {
        }
    }
}

bool raiseAnyInterrupt() {
    for (size_t tried = 0; tried < interruptCount; ++tried) {
        InterruptSource& interrupt = *interrupts[++lastRaised % interruptCount];
        if (interrupt.isAwaited())
            return interrupt.occur(), true;
    }
    return false;
}

struct Hooks final : Explorer {
    void beginRuns() override { run = &search(); }

    void start(bool hasScript) override {
        run->hasStarted = true;
        lineSeed = run->dice.roll();
        efforts = new Effort[allTasks().count + 1]();
        for (Device& device : Device::all())
            if (InterruptSource* const interrupt = dynamic_cast<InterruptSource*>(&device))
                if (!hasScript && strcmp(device.info.systemName, "SoftInt") != 0 &&
                    interruptCount < mostInterrupts) {
                    interrupt->external = true;
                    interrupts[interruptCount++] = interrupt;
                }
        Timer::fireDue(0);
        // This stays set, so that every poll arrives here.
        callAttention();
    }

    void poll() override {
        if (!isInTask())
            Timer::fireDue(currentTime());
        else if (++polls % pollsPerStep == 0)
            takeStep();
    }

    bool passTime() override {
        if (!anySignalUnhandled())
            watchdog::searchNow();
        if (offer() || Watch::serveReady())
            return true;
        endStretch();
        const Time due = Timer::nextDue();
        const bool awaitsOutside = Watch::any(Urgency::Internal) || InterruptSource::anyAwaited();
        if (due < limits.stopAfter && (Timer::anyEssential() || awaitsOutside)) {
            jumpTo(due);
            Timer::fireDue(due);
            return true;
        }
        if (raiseAnyInterrupt())
            return true;
        if (Timer::anyEssential() || awaitsOutside)
            cutShort(Timer::anyEssential() && due != limits.stopAfter + 1 ? Cut::Time : Cut::Outside);
        return false;
    }

    void exit(int exitStatus) override { _exit(exitStatus); }

    const char* scratchPath(const char* path) override {
        run->hasUsedFiles = true;
        return explore::scratchPath(path);
    }

    void borrow(const char* folder, const char* name) override { explore::borrow(folder, name); }
};

} // namespace
} // namespace explore

Explorable::Explorable() {
    static explore::Hooks hooks;
    explorer = &hooks;
}

void step(Site site) {
    if (isInTask()) {
        current->site = site;
        explore::takeStep();
    }
}

void noteAccess(const char* what, const int64_t* number, Site site) {
    if (trace::isOn && number)
        trace::note(*current, "access", site, "%s = %lld", what, (long long)*number);
    else if (trace::isOn)
        trace::note(*current, "access", site, "%s", what);
}

} // namespace pearlrt
