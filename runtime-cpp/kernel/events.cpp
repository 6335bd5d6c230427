#include "events.hpp"

#include "device.hpp"
#include "explorer.hpp"
#include "file_queue.hpp"
#include "held_clock.hpp"
#include "rests.hpp"
#include "watchdog.hpp"

#include <errno.h>

namespace pearlrt {

Limits limits;
Explorer* explorer;

namespace {

/// How often a computing task is interrupted, to measure time slices and check the limits.
constexpr Duration tick = 10 * millisecond;

/// How long output may stay in a buffer while tasks keep the processor busy.
constexpr Duration flushInterval = 100 * millisecond;

/// False under virtual time, and while `serveEvents` runs, which sets the alarm once at its end.
bool alarmIsFree;
Time alarmDue = never;
Time lastServed;
Duration busySinceFlush;

void setAlarm(Time time) {
    alarmDue = time;
    platform::setAlarm(monotonicAt(time));
}

struct StopTimer final : Timer {
    StopTimer() : Timer(false) {}
    void fire(Time) override { endNormally(); }
};

void checkVirtualTimeMoves() {
    const TaskState* const spinner = findSpinningTask();
    if (!spinner)
        return;
    Text heading;
    heading.add("standstill: task %s has computed for %g s without a wait, so %s cannot go on; "
                "let it wait, or raise `--compute-limit`",
                spinner->info.name, double(limits.computeTime) / second,
                Timer::nextDue() == never ? "the tasks behind it" : "virtual time");
    endInStandstill(heading.data());
}

void noteBusy(Duration time) {
    if ((busySinceFlush += time) < flushInterval)
        return;
    busySinceFlush = 0;
    Sink::drainAll();
    if (limits.processorTime != never && platform::processorTime() >= limits.processorTime)
        fail(status::Settings,
             "the program has used the processor time that `MaxCpuTime` in `.pearlrc` allows");
}

void serveRealClock() {
    const Time time = currentTime();
    chargeSlice(time - lastServed);
    noteBusy(time - lastServed);
    lastServed = time;
    alarmIsFree = false;
    Timer::fireDue(time);
    Watch::serveReady();
    JobQueue::collect();
    watchdog::searchSoon();
    alarmIsFree = true;
    if (alarmDue <= time)
        alarmDue = never;
    const Time nextLook = time + (Watch::any() ? watchInterval : tick);
    requestAttentionAt(Timer::nextDue() < nextLook ? Timer::nextDue() : nextLook);
}

/// Whether some task is active or can still be started. The search begins at the one that it found last.
bool anyTaskRemains() {
    static size_t place;
    const TaskTable& all = allTasks();
    for (size_t left = all.count; left; --left, place = (place + 1) % all.count)
        if (all.tasks[place]->state != State::Dormant || all.tasks[place]->start.canFire())
            return true;
    return false;
}

bool canAnythingHappen() {
    return anyTaskRemains() && (Timer::anyEssential() || Watch::any(Urgency::Internal) ||
                                InterruptSource::anyAwaited() || JobQueue::anyAtWork());
}

} // namespace

void requestAttentionAt(Time time) {
    if (alarmIsFree && time < alarmDue)
        setAlarm(time);
}

void startEvents() {
    if (!(isVirtualTime() ? platform::startProcessorTicks(tick) : platform::createAlarm()))
        fail(status::SetUpFailed, "cannot create a timer: %s", strerror(errno));
    static StopTimer stopTimer;
    if (limits.stopAfter != never)
        stopTimer.start(later(0, limits.stopAfter));
    callAttention();
}

void serveEvents() {
    if (explorer)
        return serveProcessSignals(), explorer->poll();
    if (!isVirtualTime()) {
        const int interruptedPriority = rests::isOn ? rests::readyPriority() : 0;
        do {
            detail::attention = 0;
            serveProcessSignals();
            serveRealClock();
        } while (rests::isOn && rests::takeIfOverdrawn(interruptedPriority));
        return;
    }
    detail::attention = 0;
    serveProcessSignals();
    Timer::fireDue(currentTime());
    Watch::serveReady();
    JobQueue::collect();
    checkVirtualTimeMoves();
    watchdog::searchWhileComputing();
    noteBusy(tick);
}

void passTime() {
    if (explorer ? explorer->passTime() : Watch::serveReady())
        return;
    if (explorer || !canAnythingHappen()) {
        for (const TaskState* task : allTasks())
            if (task->state != State::Dormant)
                endInStandstill();
        endNormally();
    }
    if (!isVirtualTime())
        watchdog::searchSoon();
    const Time due = Timer::nextDue();
    if (isVirtualTime() && due != never && !Watch::any(Urgency::External) && !JobQueue::anyAtWork()) {
        watchdog::searchBeforeJump();
        jumpTo(due);
        return Timer::fireDue(due);
    }
    if (isVirtualTime())
        watchdog::searchNow();
    Sink::drainAll();
    if (!isVirtualTime() && alarmDue != due)
        setAlarm(due);
    isVirtualTime() ? sleepWhileClockIsHeld() : Watch::sleep();
    lastServed = currentTime();
    if (limits.processorTime != never)
        noteBusy(flushInterval);
    serveEvents();
}

} // namespace pearlrt
