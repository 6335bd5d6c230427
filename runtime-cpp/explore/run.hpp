// What the search and the process of one run tell each other.
#pragma once

#include "timing.hpp"

namespace pearlrt::explore {

/// What can happen at a step, other than nothing.
enum class Action : uint32_t {
    /// Computing, or idling, takes until the next timer fires.
    Delay,
    /// Computing takes until the time slice ends, and no timer fires before.
    Slice,
    /// The same, whatever timers fire before.
    LongSlice,
    /// The interrupt with the number `amount` occurs.
    Interrupt,
    /// Computing, or idling, takes `amount` and brings no event. Another action can follow at the same step.
    Pause,
    /// The run is over, and goes on only to see whether it is in a livelock.
    Watch
};

struct Decision {
    uint32_t step;
    Action action;
    int64_t amount;
};

/// A decision that a run could have taken.
struct Offer {
    Decision decision;
    /// If it needs other pauses than the run has made: the `event` that they must bring about in `situation`.
    bool needsTiming;
    uint32_t situation;
    Event event;
};

/// How a run chooses at random. Both odds are powers of two.
struct Dice {
    uint64_t state;
    /// One step in so many takes an action; 0 for none.
    uint32_t odds;
    /// One source line in so many is open to actions.
    uint32_t lineOdds;
    bool makesPauses;

    uint64_t roll() { return mix(state += 0x9E3779B97F4A7C15); }

    /// The finaliser of SplitMix64.
    static uint64_t mix(uint64_t bits) {
        bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
        return bits ^ bits >> 31;
    }
};

/// Why a run has ended before its program.
enum class Cut { None, Steps, Time, Outside };

/// One run, in memory that both processes share.
struct Run {
    uint32_t stepLimit;
    /// The steps for which a ready task may be kept from running before that is a livelock.
    uint64_t livelockSteps;
    /// The processor time that a task may use between two waits.
    Duration slowest;
    /// Whether time passes by itself while a task computes for very long.
    bool endsSpinning;
    Dice dice;
    bool listsOffers;
    bool isReplay;

    uint32_t steps;
    /// The steps since the clock has last moved, and the most that have come before any such move.
    uint32_t stepsAtThisTime, longestStretch;
    Cut cut;
    bool hasStarted;
    bool hasUsedFiles;
    bool hasDroppedOffers;
    /// Whether a decision of its plan has turned out to be impossible.
    bool hasStrayed;
    /// Whether offers are missing because its `timing` lacks room.
    bool hasMissedTimings;
    /// Whether the program has looked at the time of day, so that more than the order of events matters.
    bool hasReadClock;

    /// What the run must do. A random run adds what it has done.
    FixedList<Decision, 4096> plan;
    /// How much of that it has come to.
    size_t followed;
    /// What it could have done after the last decision of the plan.
    FixedList<Offer, 1 << 16> offers;
    Timing timing;
};

/// Null until the search has begun.
extern Run* run;

/// Searches, writes the result and exits. Returns only in the process of a run.
void search();

/// Ends a run that has not failed.
[[noreturn]] void cutShort(Cut reason);

/// A run that takes longer waits or computes in inserted C++.
constexpr unsigned hangSeconds = 20;

/// The folder that holds the files of a run.
constexpr char filesFolder[] = "files";

const char* scratchPath(const char* path);
void borrow(const char* folder, const char* name);
void removeFiles();

} // namespace pearlrt::explore
