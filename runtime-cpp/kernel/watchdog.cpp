#include "watchdog.hpp"

#include "array.hpp"
#include "events.hpp"
#include "explorer.hpp"
#include "influence.hpp"
#include "stalls.hpp"

namespace pearlrt::watchdog {
namespace {

/// On the real clock: the pause between two searches, and the steps that a search takes at each interval.
constexpr Duration pause = 100 * millisecond, sliceInterval = millisecond;
constexpr size_t stepsPerSlice = 256;

/// Under virtual time each jump earns some steps. They are counted, not timed, so that runs repeat exactly.
constexpr int64_t stepsPerJump = 2, mostSavedSteps = 200000;
int64_t savedSteps = mostSavedSteps;

/// Where a tick falls is chance, so only a long computation is searched in.
constexpr unsigned ticksPerSearch = 10;
unsigned ticksSinceJump;

GrowingArray<bool> isNamed;
bool hasNamedAny;

/// What `changeCount` was when the last search began, and whether a task has computed since.
uint64_t changesSearched;
bool hasComputed;

void nameNewStalls() {
    bool isFirst = true;
    for (const TaskState* task : allTasks()) {
        if (!stalls::isStalled(*task) || isNamed[influence::nodeOf(*task)])
            continue;
        if (isFirst)
            report("%s: these tasks wait for ever, as none of those that go on can free them",
                   explorer ? "standstill" : "stall");
        isFirst = false;
        isNamed[influence::nodeOf(*task)] = true;
        hasNamedAny = true;
        reportTask(*task);
    }
}

void beginSearch() {
    stalls::begin();
    changesSearched = changeCount();
    hasComputed = false;
}

/// Goes on with the search under way, or begins one.
void search(size_t& steps) {
    if (!stalls::isSearching())
        beginSearch();
    if (!stalls::advance(steps))
        return;
    if (stalls::isStandstill())
        endInStandstill();
    if (stalls::stalledCount() == 0)
        return;
    nameNewStalls();
    if (explorer)
        endProgram(status::Standstill);
}

struct SearchTimer final : Timer {
    SearchTimer() : Timer(false) {}

    void fire(Time time) override {
        size_t steps = stepsPerSlice;
        search(steps);
        if (stalls::isSearching())
            start(time + sliceInterval);
    }
};

} // namespace

void start(const Module* firstModule) {
    influence::learn(firstModule);
    stalls::prepare();
    isNamed.setSize(allTasks().count);
}

size_t searchNow() {
    size_t steps = SIZE_MAX;
    beginSearch();
    search(steps);
    return SIZE_MAX - steps;
}

void searchBeforeJump() {
    ticksSinceJump = 0;
    if (savedSteps < mostSavedSteps)
        savedSteps += stepsPerJump;
    if (savedSteps > 0)
        savedSteps -= int64_t(searchNow());
}

void searchWhileComputing() {
    if (++ticksSinceJump % ticksPerSearch == 0)
        searchNow();
}

void searchSoon() {
    static SearchTimer timer;
    hasComputed |= isInTask();
    if (!timer.isRunning() && (hasComputed || changeCount() != changesSearched))
        timer.start(currentTime() + pause);
}

bool anyStall() { return hasNamedAny; }

} // namespace pearlrt::watchdog
