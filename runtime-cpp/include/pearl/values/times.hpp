// CLOCK and DURATION (4.5).
#pragma once

#include "floats.hpp"

namespace pearlrt {

namespace fail {
PEARL_FAILURE durationRange(Site site);
PEARL_FAILURE durationFrom(double microseconds, Site site);
PEARL_FAILURE durationByZero(Site site);
} // namespace fail

#define PEARL_CHECKED(name, builtin)                                                                         \
    PEARL_INLINE Duration name(int64_t a, int64_t b, Site site) {                                            \
        Duration result;                                                                                     \
        if (PEARL_UNLIKELY(builtin(a, b, &result)))                                                          \
            fail::durationRange(site);                                                                       \
        return result;                                                                                       \
    }
PEARL_CHECKED(addDurations, __builtin_add_overflow)
PEARL_CHECKED(subtractDurations, __builtin_sub_overflow)
PEARL_CHECKED(multiplyDuration, __builtin_mul_overflow)
#undef PEARL_CHECKED

PEARL_INLINE Duration negateDuration(Duration a, Site site) { return subtractDurations(0, a, site); }
PEARL_INLINE Duration absoluteDuration(Duration a, Site site) { return a < 0 ? negateDuration(a, site) : a; }

template <class Number>
PEARL_INLINE Number divisor(Number b, Site site) {
    if (PEARL_UNLIKELY(b == 0))
        fail::durationByZero(site);
    return b;
}

PEARL_INLINE Duration divideDuration(Duration a, int64_t b, Site site) {
    return PEARL_UNLIKELY(b == -1) ? negateDuration(a, site) : a / divisor(b, site);
}

PEARL_INLINE Duration cutToDuration(double microseconds, Site site) {
    if (PEARL_UNLIKELY(!(microseconds >= -0x1p63 && microseconds < 0x1p63)))
        fail::durationFrom(microseconds, site);
    return Duration(microseconds);
}

PEARL_INLINE Duration scaleDuration(double a, double b, Site site) { return cutToDuration(a * b, site); }

template <class Float>
PEARL_INLINE Duration shrinkDuration(Duration a, Float b, Site site) {
    return cutToDuration(Float(a) / divisor(b, site), site);
}

PEARL_INLINE float durationRatio(Duration a, Duration b, Site site) {
    return float(a) / float(divisor(b, site));
}

PEARL_INLINE Clock clockAfter(Clock time, Duration distance) {
    const uint64_t sum = uint64_t(time) + uint64_t(distance);
    if (PEARL_UNLIKELY(sum >= uint64_t(day)))
        return (time % day + distance % day + 2 * day) % day;
    return Clock(sum);
}

PEARL_INLINE Clock clockBefore(Clock time, Duration distance) { return clockAfter(time, -(distance % day)); }

} // namespace pearlrt
