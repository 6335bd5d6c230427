// What the search and the process of one run tell each other.
#pragma once

#include "../kernel/clock.hpp"

namespace pearlrt::explore {

/// What can happen at a step, other than nothing. Values above `Interrupt` name further interrupts.
enum Action : uint32_t {
    /// Computing takes until the next timer fires or the time slice ends.
    Delay,
    /// Computing takes until the time slice ends, whatever timers fire before.
    Slice,
    Interrupt
};

struct Decision {
    uint32_t step;
    uint32_t action;
};

template <size_t capacity>
struct Decisions {
    size_t count;
    Decision list[capacity];

    /// Returns false if there is no room.
    bool add(Decision decision) { return count < capacity && (list[count++] = decision, true); }
};

/// How a run chooses at random. Both odds are powers of two.
struct Dice {
    uint64_t state;
    /// One step in so many takes an action; 0 for none.
    uint32_t odds;
    /// One source line in so many is open to actions.
    uint32_t lineOdds;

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
    /// The processor time that a task may use between two waits.
    Duration slowest;
    /// Whether time passes by itself while a task computes for very long.
    bool endsSpinning;
    Dice dice;
    /// The run lists its offers until it has so many.
    size_t offerLimit;
    bool isReplay;

    uint32_t steps;
    /// The steps since the clock has last moved, and the most that have come before any such move.
    uint32_t stepsAtThisTime, longestStretch;
    Cut cut;
    bool hasStarted;
    bool hasUsedFiles;
    bool hasDroppedOffers;

    /// What the run must do. A random run adds what it has done.
    Decisions<4096> plan;
    /// What it could have done after the last decision of the plan.
    Decisions<1 << 16> offers;
};

/// Searches, writes the result and exits. Returns only in the process of a run, with what that must do.
Run& search();

/// The folder that holds the files of a run.
constexpr char filesFolder[] = "files";

const char* scratchPath(const char* path);
void borrow(const char* folder, const char* name);
void removeFiles();

} // namespace pearlrt::explore
