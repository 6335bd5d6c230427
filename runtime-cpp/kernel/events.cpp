#include "events.hpp"

#include "../platform/real_time.hpp"
#include "device.hpp"
#include "explorer.hpp"
#include "file_queue.hpp"
#include "held_clock.hpp"
#include "pacing.hpp"
#include "trace.hpp"
#include "watchdog.hpp"

#include <errno.h>
#include <pearl/inserted.hpp>
#include <signal.h>

namespace pearlrt {

Limits limits;
Explorer* explorer;

namespace {

/// How often a computing task is interrupted, to measure time slices and check the limits.
constexpr Duration tick = 10 * millisecond;

/// How long output may stay in a buffer while tasks keep the processor busy.
constexpr Duration flushInterval = 100 * millisecond;

int exitCode;
int fatalSignal;
bool hasEnded;

/// False under virtual time, and while `serveEvents` runs, which sets the alarm once at its end.
bool alarmIsFree;
Time alarmDue = never;
Time lastServed;
Duration busySinceFlush;

/// Null unless the thread is in a real-time class.
Pacing* pacing;

void setAlarm(Time time) {
    alarmDue = time;
    platform::setAlarm(monotonicAt(time));
}

size_t listActiveTasks(const char* heading) {
    size_t count = 0;
    for (const TaskState* task : allTasks()) {
        if (task->state == State::Dormant)
            continue;
        if (count++ == 0)
            report("%s", heading);
        reportTask(*task);
    }
    return count;
}

/// Returns the exit status, which lost output can change.
int finishOutput(int exitStatus) {
    if (hasEnded)
        return exitStatus;
    hasEnded = true;
    platform::stopAlarm();
    if (trace::isOn)
        trace::close();
    const auto flush = [&exitStatus] {
        if (!Sink::finishAll() && exitStatus == 0)
            exitStatus = status::Failure;
    };
    flush();
    Device::finishAll(exitStatus);
    flush();
    return exitStatus;
}

[[noreturn]] void endNormally() {
    watchdog::searchNow();
    if (exitCode == 0 && watchdog::anyStall())
        endProgram(status::Standstill);
    endProgram(exitCode == 0 && anySignalUnhandled() ? status::Failure : exitCode);
}

struct StopTimer final : Timer {
    StopTimer() : Timer(false) {}
    void fire(Time) override { endNormally(); }
};

void takeProcessSignals() {
    for (uint32_t caught = platform::takeSignals(); caught; caught &= caught - 1) {
        const int number = __builtin_ctz(caught);
        if (!InterruptSource::deliverSignal(number))
            fatalSignal = number;
    }
}

void serveProcessSignals() {
    takeProcessSignals();
    if (!fatalSignal)
        return;
    Text heading;
    heading.add("stopped by %s", fatalSignal == SIGINT    ? "SIGINT"
                                 : fatalSignal == SIGTERM ? "SIGTERM"
                                                          : "SIGHUP");
    if (listActiveTasks(heading.data()) == 0)
        report("%s while no task was active", heading.data());
    endProgram(0);
}

void onCrash(int number, const void* address) {
    if (current->fiber.guards(address))
        report("%s: task %s overran its stack in code without checks", current->site, current->info.name);
    else
        report("task %s crashed: %s", current->info.name, strsignal(number));
    fatalSignal = number;
    finishOutput(128 + number);
}

void checkVirtualTimeMoves() {
    const TaskState* const spinner = findSpinningTask();
    if (!spinner)
        return;
    Text heading;
    heading.add("standstill: task %s has computed for %g s without a wait, so %s cannot go on; "
                "let it wait, or raise `--compute-limit`",
                spinner->info.name, double(limits.computeTime) / second,
                Timer::nextDue() == never ? "the tasks behind it" : "virtual time");
    listActiveTasks(heading.data());
    endProgram(status::Standstill);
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

/// Lets the thread rest if it must, and if no urgent task has to wait for that. Tells whether it has.
bool restIfOverdrawn(int interruptedPriority) {
    static Time lastTime;
    static Duration lastUsed = platform::threadTime();
    const Duration used = platform::threadTime();
    pacing->account(lastServed - lastTime, used - lastUsed);
    lastTime = lastServed;
    lastUsed = used;
    if (interruptedPriority == 0)
        return false;
    if (const Duration rest = pacing->rest(interruptedPriority, readyPriority())) {
        requestAttentionAt(lastServed + rest);
        Watch::sleep();
        return true;
    }
    if (pacing->isOverdrawn())
        requestAttentionAt(currentTime() + Pacing::retryInterval);
    return false;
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

void Control::setExitCode(int exitStatus) { exitCode = exitStatus; }

void requestAttentionAt(Time time) {
    if (alarmIsFree && time < alarmDue)
        setAlarm(time);
}

void initialiseEvents() {
    platform::initialiseSignals(callAttention);
    platform::catchSignal(SIGINT, true);
    platform::catchSignal(SIGTERM, true);
    if (!platform::isIgnored(SIGHUP))
        platform::catchSignal(SIGHUP, true);
    platform::catchCrashes(onCrash);
    // Inserted C++ may call `exit`.
    atexit([] { finishOutput(0); });
}

void keepWithinRealTimeGrant() {
    const platform::RealTimeGrant grant = platform::realTimeGrant();
    static Pacing instance(grant.runtime, grant.period);
    pacing = &instance;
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
        const int interruptedPriority = pacing ? readyPriority() : 0;
        do {
            detail::attention = 0;
            serveProcessSignals();
            serveRealClock();
        } while (pacing && restIfOverdrawn(interruptedPriority));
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

void endProgram(int exitStatus) {
    exitStatus = finishOutput(exitStatus);
    if (fatalSignal)
        platform::dieOfSignal(fatalSignal);
    if (explorer)
        explorer->exit(exitStatus);
    exit(exitStatus);
}

void endInStandstill() {
    listActiveTasks("standstill: no task can go on");
    endProgram(status::Standstill);
}

void fail(int exitStatus, const char* format, ...) {
    Text text;
    va_list arguments;
    va_start(arguments, format);
    text.addList(format, arguments);
    va_end(arguments);
    report("%s", text.data());
    endProgram(exitStatus);
}

bool isToldToEnd() {
    takeProcessSignals();
    return fatalSignal != 0;
}

bool awaitLastOutput(int descriptor, bool patient) {
    const int64_t deadline = platform::monotonicTime() + second;
    while ((patient && !isToldToEnd()) || platform::monotonicTime() < deadline) {
        if (platform::awaitRoom(descriptor, 100 * millisecond))
            return true;
    }
    return false;
}

} // namespace pearlrt
