// When a local clock shows a time of day, in a zone whose clocks change for summer time (7.4).
//
// Moments are Unix times. `offsetAt` tells how far the local clock is ahead of UTC at a moment. The search
// relies on what holds in all zones: a change is not undone within a day.
#pragma once

#include <pearl/base.hpp>

namespace pearlrt {

/// How long an undisturbed clock takes from one reading to another, less whole days.
constexpr Duration timeBetween(int64_t reading, Clock timeOfDay) {
    return ((timeOfDay - reading) % day + day) % day;
}

/// The moment at which the offset changes, if it differs between `before` and `after`.
template <class Zone>
int64_t changeBetween(int64_t before, int64_t after, Zone offsetAt) {
    const Duration old = offsetAt(before);
    while (after - before > 1) {
        const int64_t middle = before + (after - before) / 2;
        (offsetAt(middle) == old ? before : after) = middle;
    }
    return after;
}

/// The first moment at or after `from` at which the clock shows `timeOfDay`, or jumps forward over it.
template <class Zone>
int64_t firstShowing(int64_t from, Clock timeOfDay, Zone offsetAt) {
    // The search begins with the offset of the moment before, so that it notices a jump at `from` itself.
    for (int64_t known = from - 1;;) {
        const Duration offset = offsetAt(known);
        const int64_t undisturbed = from + timeBetween(from + offset, timeOfDay);
        if (offsetAt(undisturbed) == offset)
            return undisturbed;
        const int64_t change = changeBetween(known, undisturbed, offsetAt);
        if (undisturbed - change < offsetAt(change) - offset)
            return change;
        known = from = change;
    }
}

/// The end of a window that has begun at `base`, when the clock showed `first` or jumped over it, and that
/// lasts until the clock shows `last`. One jump can pass both, and then the window ends as it begins.
template <class Zone>
int64_t endOfWindow(int64_t base, Clock first, Clock last, Zone offsetAt) {
    const Duration skipped = timeBetween(first, base + offsetAt(base));
    const Duration length = timeBetween(first, last);
    return length != 0 && length <= skipped ? base : firstShowing(base + 1, last, offsetAt);
}

} // namespace pearlrt
