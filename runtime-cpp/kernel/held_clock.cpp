#include "held_clock.hpp"

#include "events.hpp"
#include "scheduler.hpp"

namespace pearlrt {
namespace {

/// So much real time may pass at one virtual moment before the program says what it waits for.
constexpr Duration patience = 2 * second;

/// Whether the clock has stood for too much processor time while a timer was set.
bool hasHeldUpTimer(int64_t used) {
    static Time moment = -1;
    static int64_t since;
    if (currentTime() != moment || Timer::nextDue() == never) {
        moment = currentTime();
        since = used;
    }
    return used - since >= limits.computeTime;
}

/// Whether a ready task has not got the processor for too much processor time.
bool hasStarvedTask(int64_t used) {
    static TaskState* victim;
    static int64_t since;
    if (!victim || victim->hasRun || victim->state != State::Ready || victim == current) {
        if ((victim = lastReadyTask()))
            victim->hasRun = false;
        since = used;
    }
    return used - since >= limits.computeTime && victim && victim != current;
}

/// The task that a watch holds the clock for. A person at the terminal knows what the program waits for.
const TaskState* holderOfClock(const Watch& watch) {
    return watch.isExternal() && !platform::isTerminalOfUser(watch.watchedDescriptor()) ? watch.waitingTask()
                                                                                        : nullptr;
}

bool anyTaskHoldsClock() {
    for (const Watch& watch : Watch::all())
        if (holderOfClock(watch))
            return true;
    return false;
}

void nameHoldersOfClock() {
    report("virtual time stands still until these tasks go on; run without `--virtual-time` to let it pass");
    // Writing a line can change the list of watches, so the loop goes through the tasks.
    for (const TaskState* task : allTasks()) {
        bool holds = false;
        for (const Watch& watch : Watch::all())
            holds = holds || (watch.waitingTask() == task && holderOfClock(watch));
        if (holds)
            reportTask(*task);
    }
}

} // namespace

const TaskState* findSpinningTask() {
    const int64_t used = platform::threadTime();
    const bool hasStarved = hasStarvedTask(used);
    return hasHeldUpTimer(used) || hasStarved ? firstReadyTask() : nullptr;
}

void sleepWhileClockIsHeld() {
    static bool isSaid;
    static Time moment = -1;
    static Duration slept;
    if (isSaid || Timer::nextDue() == never || !anyTaskHoldsClock())
        return Watch::sleep();
    if (currentTime() != moment) {
        moment = currentTime();
        slept = 0;
    }
    if (slept >= patience) {
        isSaid = true;
        return nameHoldersOfClock();
    }
    const int64_t before = platform::monotonicTime();
    Watch::sleep(patience - slept);
    slept += platform::monotonicTime() - before;
}

} // namespace pearlrt
