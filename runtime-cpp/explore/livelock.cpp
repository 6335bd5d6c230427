#include "livelock.hpp"

#include "../kernel/events.hpp"
#include "../kernel/trace.hpp"
#include "actions.hpp"

#include <unistd.h>

namespace pearlrt::explore::livelock {
namespace {

/// A spinning task gets so many steps to notice an event. Events take far longer than steps, so they are
/// limited.
constexpr uint64_t stepsBetweenEvents = 40, mostEvents = 1000000;

/// A step can stand for much work, so the watch also ends when it has taken as long as this many would
/// usually.
constexpr uint64_t stepsPerMicrosecond = 50, stepsPerLookAtTime = 1024;

TaskState* victim;
int64_t latestEnd;
uint64_t changesAtBeginning, steps, events, lastEventAt;

/// When a task that has not waited during the watch last took a step, and last went round an endless loop.
uint64_t lastUnbrokenStep, lastEndlessPass;

/// Events that come faster than the tasks they start can work would starve the victim too. So tasks that have
/// waited since the watch began get ever more steps.
uint64_t patience = 10000;

bool hasNeverWaited() { return current->lastChange <= changesAtBeginning; }

/// Whether a task computes on and on, but in counted loops alone, so that it will come to an end.
bool isBounded() { return lastUnbrokenStep > steps / 2 && lastEndlessPass < steps / 2; }

/// Whether a timer will yet ready a task that has not run during the watch.
bool isHelpToCome() {
    for (const TaskState* task : allTasks())
        if (task->state != State::Ready && task->state != State::Blocked &&
            task->lastChange <= changesAtBeginning &&
            (task->start.isRunning() || task->continuation.isRunning()))
            return true;
    return false;
}

[[noreturn]] void conclude() {
    if (isBounded() || isHelpToCome())
        cutShort(Cut::Steps);
    Text heading;
    heading.add(
        "livelock: task %s is ready, but never runs; if the tasks above it merely compute for very long, "
        "raise `--steps` above %llu",
        victim->info.name, (unsigned long long)run->livelockSteps);
    endInStandstill(heading.data());
}

} // namespace

bool isWatching;

bool isPossible() { return isInTask() && lastReadyTask()->priority > current->priority; }

void beginWatch() {
    isWatching = true;
    victim = lastReadyTask();
    victim->hasRun = false;
    changesAtBeginning = changeCount();
    const Duration longest = Duration(run->livelockSteps / stepsPerMicrosecond);
    latestEnd = platform::processorTime() + longest;
    if (trace::isOn)
        trace::close();
    if (!run->isReplay)
        alarm(hangSeconds * unsigned(1 + longest / second));
}

void watch() {
    if (victim->hasRun || victim->state != State::Ready || anySignalUnhandled())
        cutShort(Cut::Steps);
    if (++steps >= run->livelockSteps ||
        (steps % stepsPerLookAtTime == 0 && platform::processorTime() > latestEnd))
        conclude();
    if (hasNeverWaited())
        lastUnbrokenStep = steps;
    if (steps - lastEventAt < (hasNeverWaited() ? stepsBetweenEvents : patience) || events == mostEvents)
        return;
    patience *= hasNeverWaited() ? 1 : 2;
    lastEventAt = steps;
    ++events;
    actions::arrive();
    actions::raiseAnyInterrupt();
    actions::arrive();
    actions::forceNextEvent(never);
    lastEventAt = steps;
}

void noteEndlessPass() {
    if (hasNeverWaited())
        lastEndlessPass = steps;
}

} // namespace pearlrt::explore::livelock
