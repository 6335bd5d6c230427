// One run: counts its steps, and takes the decisions that its plan or its dice have for them.

#include "run.hpp"

#include "../kernel/device.hpp"
#include "../kernel/events.hpp"
#include "../kernel/explorer.hpp"
#include "../kernel/trace.hpp"
#include "../kernel/watchdog.hpp"
#include "actions.hpp"
#include "livelock.hpp"
#include "notes.hpp"

#include <pearl/explore.hpp>
#include <unistd.h>

namespace pearlrt {
namespace explore {
namespace {

/// So many polls count as much as one step.
constexpr uint32_t pollsPerStep = 100;

/// In a program whose tasks wait in loops, time passes by itself after so many steps at one moment.
constexpr uint32_t spinningSteps = 500;

/// A stall is looked for whenever all tasks wait, and also after so many steps.
constexpr uint32_t stepsPerStallSearch = 128;

/// Where nothing else limits them: the pause that is planned before a reading of the clock, and the longest
/// at random.
constexpr Duration plannedPause = hour, longestFreePause = 25 * hour;

uint32_t polls;
uint64_t lineSeed;
bool isTimeLimited;

/// The last step at which offers were listed, and the last with a pause.
uint32_t listedStep, pausedStep;

bool isOpenToDice(Site site) {
    uint64_t line = lineSeed;
    for (const char* character = site; run->dice.lineOdds > 1 && *character; ++character)
        line = line * 31 + uint8_t(*character);
    return (Dice::mix(line) & (run->dice.lineOdds - 1)) == 0;
}

Duration longestPause() { return std::min(actions::longestPause(), longestFreePause); }

/// All orders of magnitude are equally likely.
Duration randomPause() {
    const uint64_t longest = uint64_t(longestPause());
    const uint64_t most = longest >> run->dice.roll() % uint64_t(64 - __builtin_clzll(longest));
    return Duration(run->dice.roll() % 4 == 0 ? longest : most - run->dice.roll() % (most / 2 + 1));
}

void rollDice() {
    Dice& dice = run->dice;
    if (!dice.odds || (dice.roll() & (dice.odds - 1)) != 0 || !isOpenToDice(current->site))
        return;
    const std::vector<Decision>& decisions = actions::possible();
    if (dice.makesPauses && longestPause() > 0 && (decisions.empty() || dice.roll() % 2))
        run->plan.add({run->steps, Action::Pause, randomPause()});
    else if (!decisions.empty())
        run->plan.add(decisions[dice.roll() % decisions.size()]);
}

void endAtStepLimit() {
    run->plan.cutTo(run->followed);
    if (!livelock::isPossible() || !run->plan.add({run->steps, Action::Watch, 0}))
        cutShort(Cut::Steps);
}

/// Counts a step, and carries out what is decided for it. Tells whether an event has come of that.
bool decide() {
    if (anySignalUnhandled())
        endProgram(status::Failure);
    if (++run->steps % stepsPerStallSearch == 0)
        watchdog::searchNow();
    actions::arrive();
    if (run->steps > run->stepLimit)
        endAtStepLimit();
    else if (run->followed == run->plan.size())
        rollDice();
    while (run->followed < run->plan.size() && run->plan[run->followed].step == run->steps) {
        const Decision decision = run->plan[run->followed++];
        if (decision.action == Action::Watch && livelock::isPossible())
            return livelock::beginWatch(), false;
        if (!actions::perform(decision))
            run->hasStrayed = true;
        else if (decision.action != Action::Pause)
            return true;
        pausedStep = run->steps;
    }
    if (run->followed == run->plan.size() && run->listsOffers) {
        actions::listOffers();
        listedStep = run->steps;
    }
    return false;
}

bool forcesEvent() {
    return ++run->stepsAtThisTime >= spinningSteps && run->endsSpinning &&
           actions::forceNextEvent(limits.stopAfter);
}

void takeStep() {
    while (!livelock::isWatching && (decide() || (!livelock::isWatching && forcesEvent()))) {
    }
    actions::noteProgress();
}

struct Hooks final : Explorer {
    void beginRuns() override {
        isTimeLimited = limits.stopAfter != never;
        search();
    }

    void start(bool hasScript) override {
        run->hasStarted = true;
        lineSeed = run->dice.roll();
        actions::prepare(hasScript);
        Timer::fireDue(0);
        // This stays set, so that every poll arrives here.
        callAttention();
    }

    void poll() override {
        if (!isInTask())
            Timer::fireDue(currentTime());
        else if (livelock::isWatching)
            livelock::watch();
        else if (++polls % pollsPerStep == 0)
            takeStep();
    }

    bool passTime() override {
        if (livelock::isWatching)
            cutShort(Cut::Steps);
        if (!anySignalUnhandled())
            watchdog::searchNow();
        if (Watch::serveReady() || decide() || actions::perform({0, Action::Delay, 0}))
            return true;
        // Interrupts take no time, so with a limit on time they come only as decisions.
        if (!isTimeLimited && actions::raiseAnyInterrupt())
            return true;
        const bool awaitsTimer = Timer::anyEssential() && Timer::nextDue() != limits.stopAfter + 1;
        if (actions::isAnythingAwaited())
            cutShort(awaitsTimer || (isTimeLimited && InterruptSource::anyAwaited()) ? Cut::Time
                                                                                     : Cut::Outside);
        return false;
    }

    void noteTimer(const Timer& timer) override { notes::noteTimer(timer); }

    void noteClockReading() override {
        if (!run || !isInTask())
            return;
        run->hasReadClock = true;
        if (listedStep == run->steps && pausedStep != run->steps && run->listsOffers)
            if (const Duration pause = std::min(longestPause(), plannedPause); pause > 0)
                run->hasDroppedOffers |= !run->offers.add({{run->steps, Action::Pause, pause}, false, 0, {}});
    }

    void exit(int exitStatus) override { _exit(exitStatus); }

    const char* scratchPath(const char* path) override {
        run->hasUsedFiles = true;
        return explore::scratchPath(path);
    }

    void borrow(const char* folder, const char* name) override { explore::borrow(folder, name); }
};

} // namespace

Run* run;

void cutShort(Cut reason) {
    run->cut = reason;
    // Only a replay has output that anyone reads.
    if (!run->isReplay)
        _exit(0);
    endProgram(0);
}

} // namespace explore

Explorable::Explorable() {
    static explore::Hooks hooks;
    explorer = &hooks;
}

void step(Site site) {
    if (!isInTask())
        return;
    current->site = site;
    explore::livelock::isWatching ? explore::livelock::watch() : explore::takeStep();
}

void pollInEndlessLoop(Site site) {
    if (!explore::livelock::isWatching)
        return poll(site);
    explore::livelock::noteEndlessPass();
    step(site);
}

void noteAccess(const char* what, const int64_t* number, Site site) {
    if (trace::isOn && number)
        trace::note(*current, "access", site, "%s = %lld", what, (long long)*number);
    else if (trace::isOn)
        trace::note(*current, "access", site, "%s", what);
}

} // namespace pearlrt
