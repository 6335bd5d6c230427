// The cold side of the checks: each function induces a signal and names the values that failed.
#include "pearl/signals.hpp"
#include "pearl/values.hpp"

#include <inttypes.h>
#include <stdarg.h>

namespace pearlrt::fail {

void nil(Site site) { induce(sig::RefNotInitializedSignal, site, "the reference is NIL"); }

void noResult(Site site) { induce(sig::InternalSignal, site, "a function has reached its END"); }

void overflow(int64_t a, int64_t b, int operationAndPrecision, Site site) {
    induce(sig::FixedRangeSignal, site, "%" PRId64 " %c %" PRId64 " lies outside FIXED(%d)", a,
           operationAndPrecision >> 8, b, operationAndPrecision & 0xFF);
}

void outside(int64_t value, int precision, Site site) {
    induce(sig::FixedRangeSignal, site, "%" PRId64 " lies outside FIXED(%d)", value, precision);
}

void counter(Site site) { induce(sig::FixedRangeSignal, site, "the control variable leaves FIXED(63)"); }

void divideByZero(int64_t dividend, Site site) {
    induce(sig::FixedDivideByZeroSignal, site, "%" PRId64 " is divided by 0", dividend);
}

namespace {

[[noreturn]] void notFinite(double result, Site site, const char* text) {
    induce(result != result ? sig::FloatIsNaNSignal : sig::FloatIsINFSignal, site, "%s", text);
}

template <class Float>
Float compute(Float a, char operation, Float b) {
    return operation == '+' ? a + b : operation == '-' ? a - b : operation == '*' ? a * b : a / b;
}

} // namespace

void floatSteps(bool isSingle, const char* steps, Site site, ...) {
    static const char unset[] = "an operand is not a number, as is a FLOAT that was never set";
    double stack[mostFloatOperands];
    double* top = stack;
    va_list operands;
    va_start(operands, site);
    for (; *steps; ++steps) {
        if (*steps == 'x') {
            *top++ = va_arg(operands, double);
            continue;
        }
        const double b = *--top;
        const bool isMonadic = *steps == 'n' || *steps == 'a';
        const double a = isMonadic ? 0 : *--top;
        const double result = isMonadic  ? (*steps == 'n' ? -b : magnitude(b))
                              : isSingle ? compute<float>(float(a), *steps, float(b))
                                         : compute(a, *steps, b);
        *top++ = result;
        if (isFinite(result))
            continue;
        if (isMonadic || a != a || b != b)
            break;
        va_end(operands);
        induce(result != result ? sig::FloatIsNaNSignal : sig::FloatIsINFSignal, site, "%g %c %g", a, *steps,
               b);
    }
    va_end(operands);
    notFinite(top[-1], site, top[-1] != top[-1] ? unset : "the result is too large");
}

void toFixed(double value, Site site) {
    if (value != value)
        floatSteps(false, "x", site, value);
    induce(sig::FixedRangeSignal, site, "%g is too large for a FIXED", value);
}

void durationRange(Site site) { induce(sig::DurationRangeSignal, site); }

void durationFrom(double microseconds, Site site) {
    if (microseconds != microseconds)
        floatSteps(false, "x", site, microseconds);
    induce(sig::DurationRangeSignal, site, "%g seconds", microseconds / 1e6);
}

void durationByZero(Site site) { induce(sig::DurationDivideByZeroSignal, site); }

void bitPosition(int64_t first, int count, int length, Site site) {
    induce(sig::BitIndexOutOfRangeSignal, site,
           "a selection of %d from position %" PRId64 " lies outside BIT(%d)", count, first, length);
}

void bitsTooLong(int length, int room, Site site) {
    induce(sig::BitIndexOutOfRangeSignal, site, "%d bits do not fit into %d", length, room);
}

void toBits(int64_t value, int length, Site site) {
    induce(sig::FixedRangeSignal, site, "BIT(%d) cannot hold %" PRId64, length, value);
}

void charPosition(int64_t first, int64_t last, int64_t length, Site site) {
    induce(sig::CharacterIndexOutOfRangeSignal, site,
           "%" PRId64 ":%" PRId64 " is no selection from CHAR(%" PRId64 ")", first, last, length);
}

void charCount(int64_t first, int64_t count, int64_t length, Site site) {
    charPosition(first, first > INT64_MAX - count ? INT64_MAX : first + count - 1, length, site);
}

void toChar(int64_t value, Site site) {
    induce(sig::FixedRangeSignal, site, "TOCHAR takes -128 to 127, not %" PRId64, value);
}

void index(int64_t offset, int64_t lower, int64_t extent, Site site) {
    induce(sig::ArrayIndexOutOfBoundsSignal, site, "index %" PRId64 " lies outside %" PRId64 ":%" PRId64,
           int64_t(uint64_t(offset) + uint64_t(lower)), lower, lower + extent - 1);
}

void dimension(int64_t number, int rank, Site site) {
    induce(sig::ArrayIndexOutOfBoundsSignal, site, "an array of rank %d has no dimension %" PRId64, rank,
           number);
}

} // namespace pearlrt::fail
