// The search for a failing run: all plans with few decisions, then random ones, then a shorter failure.
//
// `smallpearl explore` gives the settings as variables `PEARL_EXPLORE_...`, and reads `result.json`.

#include "run.hpp"

#include "../kernel/events.hpp"
#include "../kernel/outlet.hpp"
#include "../program/options.hpp"

#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace pearlrt::explore {
namespace {

using Plan = std::vector<Decision>;

/// Unless the user sets a limit: the steps of the first run, and those that a later run may take beyond
/// what the first has shown to be needed.
constexpr uint32_t firstSteps = 500000, endlessSteps = 3000;

/// Unless the user sets a higher limit on steps: those for which a ready task must starve in a livelock.
constexpr uint64_t livelockSteps = 100000000;

/// The search keeps no more plans of one length.
constexpr uint64_t mostPlans = 200000;

constexpr uint64_t shorteningRuns = 1500;

/// The letter of each `Action` in a token. A number follows for those that have an amount.
constexpr char actionLetters[] = "dsLipw";

bool hasAmount(Action action) { return action == Action::Interrupt || action == Action::Pause; }

const char* setting(const char* name) {
    Text variable;
    variable.add("PEARL_EXPLORE_%s", name);
    return getenv(variable.data());
}

uint64_t numberSetting(const char* name, uint64_t otherwise) {
    return setting(name) ? strtoull(setting(name), nullptr, 10) : otherwise;
}

Duration durationSetting(const char* name, const char* option) {
    Duration duration = never;
    const char* rest = setting(name);
    if (rest && (!takeDuration(rest, duration) || *rest))
        fail(status::WrongCall, "`%s` needs a duration such as `5ms` or `2s`, but got `%s`", option,
             setting(name));
    return duration;
}

/// Reads a plan such as `t-12d-40s-55i0-60p250`.
void readPlan(const char* text) {
    bool isValid = *text == 't' || *text == 'b';
    run->endsSpinning = *text == 't';
    for (text += isValid; isValid && *text;) {
        char* end;
        Decision decision{uint32_t(strtoul(text + 1, &end, 10)), {}, 0};
        const char* const letter = *end ? strchr(actionLetters, *end++) : nullptr;
        if (letter && hasAmount(decision.action = Action(letter - actionLetters)))
            decision.amount = strtoll(end, &end, 10);
        isValid = *text == '-' && letter && run->plan.add(decision);
        text = end;
    }
    if (!isValid)
        fail(status::WrongCall, "the token is damaged; copy it again from the report");
}

/// The process of a run jumps here, out of the search.
jmp_buf intoRun;

class Search {
public:
    [[noreturn]] void perform() {
        const uint32_t givenSteps = uint32_t(numberSetting("STEPS", 0));
        run->stepLimit = givenSteps ? givenSteps : firstSteps;
        attempt({});
        if (run->cut == Cut::Steps && run->stepsAtThisTime > run->steps / 2 && run->slowest == never &&
            runLimit > 1) {
            run->endsSpinning = true;
            attempt({});
        }
        const uint32_t neededSteps = endlessSteps + (run->cut != Cut::Steps ? 2 * run->steps
                                                     : run->endsSpinning    ? 0
                                                                            : run->longestStretch);
        run->stepLimit = stepLimit = givenSteps ? givenSteps : neededSteps;
        longestRun = run->steps < stepLimit ? run->steps : stepLimit;

        if (!hasFailed)
            tryAllPlans();
        const bool isShortest = hasFailed;
        for (; !hasFailed && !(isExhausted && isExact()) && mayGoOn(1); ++randomRuns)
            attemptAtRandom();
        const uint64_t searchRuns = runs;
        const Duration searchTime = platform::monotonicTime() - began;
        if (hasFailed && isLivelock())
            shortenLivelock();
        else if (hasFailed && !isShortest && !hasHung)
            shorten();
        writeResult(searchRuns, searchTime);
        _exit(0);
    }

private:
    /// Whether less than one of so many `parts` of the budget is used.
    bool mayGoOn(int parts) const {
        return runs < runLimit / uint64_t(parts) && platform::monotonicTime() - began < timeLimit / parts;
    }

    /// Whether the plans that have been tried stand for all timings with as many decisions.
    bool isExact() const { return !hasReadClock && !hasMissedTimings && !run->endsSpinning; }

    bool isLivelock() const { return !best.empty() && best.back().action == Action::Watch; }

    /// Performs one run, and tells whether it is the best failure so far.
    bool attempt(const Plan& plan, Dice chance = {}, bool listsOffers = false) {
        if (run->hasUsedFiles)
            removeFiles();
        run->dice = chance;
        run->listsOffers = listsOffers;
        run->cut = Cut::None;
        run->hasStarted = run->hasUsedFiles = run->hasReadClock = false;
        run->hasDroppedOffers = run->hasStrayed = run->hasMissedTimings = false;
        run->steps = run->stepsAtThisTime = run->longestStretch = 0;
        run->followed = 0;
        run->plan.cutTo(0);
        run->offers.cutTo(0);
        run->timing.clear();
        for (const Decision decision : plan)
            run->plan.add(decision);
        const int outcome = awaitRun();
        ++runs;
        run->hasStrayed |= run->followed < plan.size();
        hasReadClock |= run->hasReadClock;
        hasMissedTimings |= run->hasStrayed || run->hasMissedTimings;
        cuts[int(run->cut)] += !hasFailed;
        if (outcome == 0 || (hasFailed && cost(run->plan.size(), run->steps) >= cost(best.size(), bestSteps)))
            return false;
        hasHung = WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGALRM;
        hasFailed = true;
        hasStarted = run->hasStarted;
        bestSteps = run->steps;
        best.assign(run->plan.begin(), run->plan.end());
        while (!best.empty() && best.back().step > bestSteps)
            best.pop_back();
        return true;
    }

    static uint64_t cost(size_t decisions, uint32_t steps) { return 10 * decisions + steps; }

    static int awaitRun() {
        const pid_t child = fork();
        if (child == 0) {
            lseek(STDIN_FILENO, 0, SEEK_SET);
            dup2(STDOUT_FILENO, STDERR_FILENO);
            alarm(hangSeconds);
            longjmp(intoRun, 1);
        }
        int outcome = 0;
        if (child < 0 || waitpid(child, &outcome, 0) < 0)
            fail(status::WrongCall, "cannot start a run: %s", strerror(errno));
        return outcome;
    }

    /// Tries the plans with one decision, then those with two, and so on, within half of the budget.
    void tryAllPlans() {
        std::vector<Plan> plans(1);
        bool hasAllPlans = true;
        for (size_t depth = 0; !plans.empty(); completeDepth = depth++) {
            std::vector<Plan> deeper;
            bool hasAllDeeper = true;
            for (const Plan& plan : plans) {
                // Plans that the budget would not reach are not worth listing.
                const bool hasRoom = deeper.size() < std::min(runLimit / 2, mostPlans);
                if (!mayGoOn(2) || attempt(plan, {}, hasRoom))
                    return;
                hasAllDeeper = hasRoom && addExtensions(plan, deeper) && hasAllDeeper;
            }
            if (!hasAllPlans)
                return;
            hasAllPlans = hasAllDeeper;
            plans = std::move(deeper);
        }
        isExhausted = hasAllPlans;
    }

    /// Adds a plan for each offer of the last run, which has followed `plan`. Tells whether that is all there
    /// are.
    bool addExtensions(const Plan& plan, std::vector<Plan>& plans) const {
        if (run->hasStrayed)
            return true;
        Solver solver(run->timing);
        for (const Offer& offer : run->offers) {
            if (offer.needsTiming && !mayGoOn(2))
                return false;
            if (std::optional<Plan> longer = extended(plan, offer, solver))
                plans.push_back(std::move(*longer));
        }
        return !run->hasDroppedOffers;
    }

    /// Nothing if no timing leads to the offer.
    static std::optional<Plan> extended(Plan plan, const Offer& offer, Solver& solver) {
        if (offer.needsTiming) {
            const auto pauses = solver.solve(offer.situation, offer.event, offer.decision.step);
            if (!pauses)
                return std::nullopt;
            const auto isPause = [](const Decision& decision) { return decision.action == Action::Pause; };
            plan.erase(std::remove_if(plan.begin(), plan.end(), isPause), plan.end());
            Plan merged;
            auto next = plan.begin();
            for (const Pause& pause : *pauses) {
                while (next != plan.end() && next->step < pause.step)
                    merged.push_back(*next++);
                merged.push_back({pause.step, Action::Pause, pause.length});
            }
            merged.insert(merged.end(), next, plan.end());
            plan = merged;
        }
        plan.push_back(offer.decision);
        return plan;
    }

    /// Acts seldom or often anywhere, or often on a few lines.
    void attemptAtRandom() {
        const bool isOnFewLines = dice.roll() % 2;
        const uint64_t scales = isOnFewLines ? 4 : uint64_t(32 - __builtin_clz(longestRun | 2));
        const uint32_t odds = 2u << dice.roll() % scales;
        const uint32_t lineOdds = isOnFewLines ? 2u << dice.roll() % 4 : 1;
        attempt({}, {dice.roll(), odds, lineOdds, dice.roll() % 2 == 0});
    }

    /// Begins the watch as early as can be, since the story tells all that comes before.
    void shortenLivelock() {
        const Plan plan(best.begin(), best.end() - 1);
        for (run->stepLimit = 8; run->stepLimit < bestSteps && !attempt(plan);)
            run->stepLimit *= 4;
    }

    /// Looks for failures within fewer steps, and leaves decisions out.
    void shorten() {
        const Time deadline = platform::monotonicTime() + timeLimit / 3;
        for (const uint64_t last = runs + shorteningRuns;
             runs < last && !best.empty() && !hasHung && platform::monotonicTime() < deadline;) {
            run->stepLimit = longestRun = bestSteps + 10;
            if (runs % 2) {
                attemptAtRandom();
                continue;
            }
            Plan plan = best;
            const size_t first = dice.roll() % plan.size();
            const size_t count = dice.roll() % 2 ? 1 : 1 + dice.roll() % (plan.size() - first);
            const size_t rest = first + count;
            // The later decisions move up by some of the steps that lay between.
            const uint32_t gap = rest < plan.size() ? plan[rest].step - plan[first].step : 0;
            const uint32_t shifts[] = {gap, 1, uint32_t(dice.roll() % (gap + 1))};
            const uint32_t shift = shifts[dice.roll() % 3];
            for (size_t index = rest; index < plan.size(); ++index)
                plan[index].step -= shift;
            plan.erase(plan.begin() + long(first), plan.begin() + long(rest));
            attempt(plan);
        }
    }

    void writeResult(uint64_t searchRuns, Duration searchTime) const {
        removeFiles();
        FILE* const file = fopen("result.json", "we");
        if (!file)
            fail(status::WrongCall, "cannot write the result: %s", strerror(errno));
        const auto add = [file](const char* key, uint64_t value) {
            fprintf(file, "\"%s\":%llu,", key, (unsigned long long)value);
        };
        const auto addFlag = [file](const char* key, bool value) {
            fprintf(file, "\"%s\":%s,", key, value ? "true" : "false");
        };
        fputs("{", file);
        add("runs", searchRuns);
        add("random_runs", randomRuns);
        add("microseconds", uint64_t(searchTime));
        add("complete_depth", completeDepth);
        add("step_limit", stepLimit);
        add("cut_by_steps", cuts[int(Cut::Steps)]);
        add("cut_by_time", cuts[int(Cut::Time)]);
        add("cut_by_outside", cuts[int(Cut::Outside)]);
        addFlag("is_exhausted", isExhausted);
        addFlag("is_exact", isExact());
        addFlag("has_read_clock", hasReadClock);
        addFlag("ends_spinning", run->endsSpinning);
        addFlag("has_hung", hasHung);
        addFlag("has_started", hasStarted);
        fputs(!hasFailed ? "\"plan\":null" : run->endsSpinning ? "\"plan\":\"t" : "\"plan\":\"b", file);
        for (const Decision decision : best) {
            fprintf(file, "-%u%c", decision.step, actionLetters[int(decision.action)]);
            if (hasAmount(decision.action))
                fprintf(file, "%lld", (long long)decision.amount);
        }
        fputs(hasFailed ? "\"}" : "}", file);
        if (fclose(file) != 0)
            fail(status::WrongCall, "cannot write the result: %s", strerror(errno));
    }

    const uint64_t runLimit = numberSetting("RUNS", 1);
    const Duration timeLimit = durationSetting("TIME_LIMIT", "--time-limit");
    const Time began = platform::monotonicTime();
    Dice dice{numberSetting("SEED", 0), 0, 0, false};
    uint32_t stepLimit = 0, longestRun = 0;

    uint64_t runs = 0, randomRuns = 0, cuts[4] = {};
    /// Every plan of at most so many decisions has been tried.
    size_t completeDepth = 0;
    bool isExhausted = false, hasMissedTimings = false, hasReadClock = false;

    bool hasFailed = false, hasHung = false, hasStarted = true;
    Plan best;
    uint32_t bestSteps = 0;
};

} // namespace

void search() {
    void* const memory =
        mmap(nullptr, sizeof(Run), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        fail(status::WrongCall, "cannot share memory with the runs: %s", strerror(errno));
    run = static_cast<Run*>(memory);
    run->livelockSteps = std::max(livelockSteps, numberSetting("STEPS", 0));
    run->slowest = durationSetting("SLOWEST", "--slowest");
    // With an end in sight, the script's interrupts and messages keep a program alive as hardware would.
    if (limits.stopAfter == never)
        limits.stopAfter = 36500 * day;
    if (const char* const plan = setting("REPLAY")) {
        readPlan(plan);
        run->isReplay = true;
        run->stepLimit = uint32_t(numberSetting("STEPS", 3 * firstSteps));
        return;
    }
    const rlimit noCoreFiles{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFiles);
    const int fatalSignals[] = {SIGALRM, SIGINT, SIGTERM, SIGHUP};
    for (const int number : fatalSignals)
        signal(number, SIG_DFL);
    // Made here, this is not made again in each run.
    standardError();
    if (setjmp(intoRun) == 0)
        (new Search)->perform();
}

} // namespace pearlrt::explore
