// FIXED arithmetic (4.4). `p` is the working precision, whose range the operands are in.
#pragma once

#include "common.hpp"

namespace pearlrt {

/// The type in which FIXED(p) is computed.
template <int p>
using Fixed = Choose<(p <= 31), int32_t, int64_t>;

/// Holds any loop counter together with its next step.
__extension__ typedef __int128 WideCounter;

namespace fail {
PEARL_FAILURE overflow(int64_t a, int64_t b, int operationAndPrecision, Site site);
PEARL_FAILURE outside(int64_t value, int precision, Site site);
PEARL_FAILURE counter(Site site);
PEARL_FAILURE divideByZero(int64_t dividend, Site site);
} // namespace fail

template <int p>
PEARL_INLINE bool fits(int64_t value) {
    return value >= (INT64_MIN >> (63 - p)) && value <= (INT64_MAX >> (63 - p));
}

template <int p>
PEARL_INLINE Fixed<p> narrow(int64_t value, Site site) {
    if (PEARL_UNLIKELY(!fits<p>(value)))
        fail::outside(value, p, site);
    return Fixed<p>(value);
}

template <int p>
PEARL_INLINE Fixed<p> narrowCounter(WideCounter value, Site site) {
    if (PEARL_UNLIKELY(value != int64_t(value)))
        fail::counter(site);
    return narrow<p>(int64_t(value), site);
}

#define PEARL_CHECKED(name, builtin, symbol)                                                                 \
    template <int p>                                                                                         \
    PEARL_INLINE Fixed<p> name(Fixed<p> a, Fixed<p> b, Site site) {                                          \
        Fixed<p> result;                                                                                     \
        if (PEARL_UNLIKELY(builtin(a, b, &result)))                                                          \
            fail::overflow(a, b, symbol << 8 | p, site);                                                     \
        if constexpr (p != 31 && p != 63)                                                                    \
            if (PEARL_UNLIKELY(!fits<p>(result)))                                                            \
                fail::overflow(a, b, symbol << 8 | p, site);                                                 \
        return result;                                                                                       \
    }
PEARL_CHECKED(add, __builtin_add_overflow, '+')
PEARL_CHECKED(subtract, __builtin_sub_overflow, '-')
PEARL_CHECKED(multiply, __builtin_mul_overflow, '*')
#undef PEARL_CHECKED

template <int p>
PEARL_INLINE Fixed<p> negate(Fixed<p> a, Site site) {
    return subtract<p>(0, a, site);
}

template <int p>
PEARL_INLINE Fixed<p> absolute(Fixed<p> a, Site site) {
    if (PEARL_UNLIKELY(a == INT64_MIN >> (63 - p)))
        fail::overflow(0, a, '-' << 8 | p, site);
    return a < 0 ? -a : a;
}

template <int p>
PEARL_INLINE Fixed<p> quotient(Fixed<p> a, Fixed<p> b, Site site) {
    if (PEARL_UNLIKELY(b == 0))
        fail::divideByZero(a, site);
    return PEARL_UNLIKELY(b == -1) ? negate<p>(a, site) : a / b;
}

template <int p>
PEARL_INLINE Fixed<p> remainder(Fixed<p> a, Fixed<p> b, Site site) {
    if (PEARL_UNLIKELY(b == 0))
        fail::divideByZero(a, site);
    return PEARL_UNLIKELY(b == -1) ? 0 : a % b;
}

int64_t power(int64_t base, int64_t exponent, int precision, Site site);

template <class Number>
PEARL_INLINE int sign(Number a) {
    return (a > 0) - (a < 0);
}

/// The same number, of which g++ knows nothing.
template <class Number>
PEARL_INLINE Number opaque(Number number) {
    asm("" : "+r"(number));
    return number;
}

PEARL_INLINE int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
PEARL_INLINE int64_t greatest(int64_t a, int64_t b) { return a > b ? a : b; }

/// Whether a loop whose step may have either sign makes another pass (5.3).
template <class Counter>
PEARL_INLINE bool within(Counter counter, int64_t step, int64_t last) {
    const Counter flip = step >> 63;
    return step != 0 && (counter ^ flip) <= (last ^ flip);
}

} // namespace pearlrt
