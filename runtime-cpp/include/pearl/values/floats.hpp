// FLOAT arithmetic (4.4).
#pragma once

#include "fixed.hpp"

namespace pearlrt {

namespace fail {
/// Repeats a computation step by step and induces the signal of the first step that fails. `steps` is in
/// postfix order: `x` takes the next operand, `+ - * /` compute, `n` negates and `a` is ABS.
PEARL_FAILURE floatSteps(bool isSingle, const char* steps, Site site, ...);
PEARL_FAILURE toFixed(double value, Site site);
} // namespace fail

/// The value of a FLOAT without INIT.
constexpr float unset = __builtin_nanf("");

/// The most operands that one test may cover.
constexpr int mostFloatOperands = 16;

// Testing the exponent as an integer leaves the floating-point units to the computation.
PEARL_INLINE bool isFinite(float x) { return __builtin_bit_cast(uint32_t, x) << 1 < 0xFF000000; }
PEARL_INLINE bool isFinite(double x) { return __builtin_bit_cast(uint64_t, x) << 1 < 0xFFE0000000000000; }

PEARL_INLINE float magnitude(float x) { return __builtin_fabsf(x); }
PEARL_INLINE double magnitude(double x) { return __builtin_fabs(x); }

/// Tests the result of several operations at once: none of them turns an infinity or a NaN into a number,
/// as long as no divisor is itself an untested result.
template <class Float, class... Operands>
PEARL_INLINE Float finite(Float result, const char* steps, Site site, Operands... operands) {
    if (PEARL_UNLIKELY(!isFinite(result)))
        fail::floatSteps(sizeof(Float) == 4, steps, site, double(operands)...);
    return result;
}

template <class Float>
PEARL_INLINE Float finite(Float result, Site site) {
    return finite(result, "x", site, result);
}

/// The results of some passes of a loop, kept back until all are known to be finite. Nothing here branches,
/// so that g++ can vectorise the loop.
template <class Float>
class Results {
public:
    PEARL_INLINE explicit Results(Float* buffer) : values(buffer) {}

    PEARL_INLINE void add(Float value) {
        values[count++] = value;
        // The sum carries into the top bit exactly if the exponent is all ones.
        carries |= (__builtin_bit_cast(Word, value) & exponent) + (exponent & -exponent);
    }

    /// Goes back to the first result, and tells whether all are finite.
    PEARL_INLINE bool rewind() {
        count = 0;
        return carries >> (8 * sizeof(Word) - 1) == 0;
    }

    PEARL_INLINE Float next() { return values[count++]; }

private:
    using Word = Choose<sizeof(Float) == 4, uint32_t, uint64_t>;
    static constexpr Word exponent = Word(sizeof(Float) == 4 ? 0x7F800000 : 0x7FF0000000000000);

    Float* const values;
    size_t count = 0;
    Word carries = 0;
};

template <class Float>
using FixedFor = Choose<sizeof(Float) == 4, int32_t, int64_t>;

template <class Float>
PEARL_INLINE FixedFor<Float> truncate(Float x, Site site) {
    constexpr Float limit = sizeof(Float) == 4 ? 0x1p31 : 0x1p63;
    if (PEARL_UNLIKELY(!(x >= -limit && x < limit)))
        fail::toFixed(x, site);
    return FixedFor<Float>(x);
}

template <class Float>
PEARL_INLINE FixedFor<Float> entier(Float x, Site site) {
    const auto whole = truncate(x, site);
    return whole - (x < Float(whole));
}

template <class Float>
PEARL_INLINE FixedFor<Float> nearest(Float x, Site site) {
    const auto whole = truncate(x, site);
    const Float fraction = x - Float(whole);
    return whole + (fraction >= Float(0.5)) - (fraction <= Float(-0.5));
}

/// The functions are not inline, so that the C library computes them whether or not the operand is constant.
enum class Function { Sqrt, Sin, Cos, Tan, Atan, Tanh, Exp, Ln };

float apply(Function function, float x, Site site);
double apply(Function function, double x, Site site);

// Read as unsigned integers, the numbers from 0 up lie below the infinity, and all NaNs and everything with a
// sign above it. So one comparison finds each operand whose root can fail.
PEARL_INLINE float squareRoot(float x, Site site) {
    const bool isPlain = __builtin_bit_cast(uint32_t, x) < 0x7F800000;
    return PEARL_UNLIKELY(!isPlain) ? apply(Function::Sqrt, x, site) : __builtin_sqrtf(x);
}

PEARL_INLINE double squareRoot(double x, Site site) {
    const bool isPlain = __builtin_bit_cast(uint64_t, x) < 0x7FF0000000000000;
    return PEARL_UNLIKELY(!isPlain) ? apply(Function::Sqrt, x, site) : __builtin_sqrt(x);
}

template <class Float>
inline Float raise(Float base, int64_t exponent, Site site) {
    if (exponent < 0)
        base = finite(1 / base, "xx/", site, 1.0, base);
    Float result = 1;
    for (uint64_t bits = exponent < 0 ? -uint64_t(exponent) : uint64_t(exponent); bits != 0; bits >>= 1) {
        if (bits & 1)
            result *= base;
        base *= base;
    }
    return finite(result, site);
}

} // namespace pearlrt
