// From values to text. Digits come from integer arithmetic on the exact binary value.

#include "formats.hpp"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace pearlrt {
namespace {

__extension__ using Wide = unsigned __int128;

template <uint64_t base, int count>
struct Powers {
    uint64_t of[count] = {1};

    constexpr Powers() {
        for (int exponent = 1; exponent < count; ++exponent)
            of[exponent] = of[exponent - 1] * base;
    }
};

constexpr Powers<5, 28> powersOfFive;
constexpr Powers<10, 20> powersOfTen;

/// A finite number: `mantissa` times two to the `exponent`.
struct Binary {
    bool negative;
    uint64_t mantissa;
    int exponent;
};

bool decompose(const Value& value, Binary& number) {
    if (value.kind == Kind::Fixed) {
        const int64_t fixed = loadFixed(value);
        number = {fixed < 0, fixed < 0 ? 0 - uint64_t(fixed) : uint64_t(fixed), 0};
        return true;
    }
    const double real = loadFloat(value);
    const uint64_t bits = load<uint64_t>(&real), hiddenBit = uint64_t(1) << 52;
    const int biased = int(bits >> 52 & 0x7FF);
    number = {real < 0, (bits & (hiddenBit - 1)) | (biased ? hiddenBit : 0), (biased ? biased : 1) - 1075};
    return biased != 0x7FF;
}

/// The number times ten to the `scale`, rounded; false if machine integers cannot do that.
bool scaleAndRound(const Binary& number, int64_t scale, uint64_t& result) {
    if (scale < -27 || scale > 27)
        return false;
    Wide scaled = Wide(number.mantissa) * powersOfFive.of[scale > 0 ? scale : 0];
    const int shift = number.exponent + int(scale);
    // One more bit is kept than the result has: it tells whether the rest is a half or more.
    if (shift >= -1) {
        if (shift > 120 || scaled >> (126 - shift) != 0)
            return false;
        scaled <<= shift + 1;
    } else {
        scaled = shift < -128 ? 0 : scaled >> (-shift - 1);
    }
    if (scale < 0)
        scaled /= powersOfFive.of[-scale];
    scaled = (scaled + 1) >> 1;
    result = uint64_t(scaled);
    return scaled >> 64 == 0;
}

/// Zero has no digits. 1233 / 2^12 is the decimal logarithm of 2.
int decimalLength(uint64_t integer) {
    const int estimate = (64 - __builtin_clzll(integer | 1)) * 1233 >> 12;
    return estimate + (integer >= powersOfTen.of[estimate]);
}

struct DigitPairs {
    char of[100][2] = {};

    constexpr DigitPairs() {
        for (int pair = 0; pair < 100; ++pair) {
            of[pair][0] = char('0' + pair / 10);
            of[pair][1] = char('0' + pair % 10);
        }
    }
};

constexpr DigitPairs digitPairs;

/// Writes the `count` digits of `integer` so that they end before `end`.
void spellBackwards(char* end, uint64_t integer, int count) {
    for (; count >= 2; count -= 2, integer /= 100)
        memcpy(end -= 2, digitPairs.of[integer % 100], 2);
    if (count)
        end[-1] = char('0' + integer);
}

/// Sets `digits` to `integer` divided by ten to the `scale`.
void setDigits(Digits& digits, uint64_t integer, int64_t scale) {
    int count = decimalLength(integer);
    digits.count = count;
    digits.point = count ? count - scale : 0;
    spellBackwards(digits.text + count, integer, count);
}

void expandExactly(const Binary& number, Digits& digits) {
    if (number.exponent == 0 || number.mantissa == 0)
        return setDigits(digits, number.mantissa, 0);
    // With this many places the C library prints every double in full, and rounds nothing.
    constexpr int places = 770;
    snprintf(digits.text, sizeof digits.text, "%.*e", places,
             __builtin_ldexp(double(number.mantissa), number.exponent));
    char* const letter = strchr(digits.text, 'e');
    digits.point = atoi(letter + 1) + 1;
    memmove(digits.text + 1, letter - places, places);
    digits.count = places + 1;
}

void keepDigits(Digits& digits, int64_t kept) {
    if (kept >= digits.count)
        return;
    const bool roundsUp = digits.at(kept) >= '5';
    digits.count = kept > 0 ? int(kept) : 0;
    if (!roundsUp)
        return;
    while (digits.count && digits.text[digits.count - 1] == '9')
        --digits.count;
    if (digits.count) {
        ++digits.text[digits.count - 1];
    } else {
        digits.text[digits.count++] = '1';
        ++digits.point;
    }
}

void roundToSignificant(const Binary& number, int64_t significant, Digits& digits) {
    if (number.mantissa != 0 && significant < 19) {
        // 78913 / 2^18 is the decimal logarithm of 2. The estimate is right, or one too low.
        const int estimate = (63 - __builtin_clzll(number.mantissa) + number.exponent) * 78913 >> 18;
        uint64_t scaled;
        for (int64_t scale = significant - 1 - estimate; scaleAndRound(number, scale, scaled); --scale)
            if (scaled < powersOfTen.of[significant])
                return setDigits(digits, scaled, scale);
    }
    expandExactly(number, digits);
    keepDigits(digits, significant);
}

/// Fills a field from the right, and notes if it is too narrow.
class RightAligned {
public:
    RightAligned(char* field, int64_t width) : first(field), next(field + width) {}

    void add(char byte) {
        if (next == first)
            overflowed = true;
        else
            *--next = byte;
    }

    void addWord(const char* word) {
        for (size_t length = strlen(word); length;)
            add(word[--length]);
    }

    void addInteger(uint64_t integer, int64_t leastDigits) {
        const int64_t count = decimalLength(integer) > leastDigits ? decimalLength(integer) : leastDigits;
        if (count > next - first) {
            overflowed = true;
            return;
        }
        spellBackwards(next, integer, int(count));
        next -= count;
    }

    /// Adds `whole` digits before the index `point`, and `decimals` after it.
    void addNumber(const Digits& digits, int64_t point, int64_t whole, int64_t decimals) {
        if (whole + decimals + (decimals > 0) > next - first) {
            overflowed = true;
            return;
        }
        char* place = next;
        for (int64_t index = point + decimals; index > point;)
            *--place = digits.at(--index);
        if (decimals > 0)
            *--place = '.';
        for (int64_t index = point; index > point - whole;)
            *--place = digits.at(--index);
        next = place;
    }

    void addFraction(uint64_t microseconds, int64_t decimals) {
        if (decimals == 0)
            return;
        for (; decimals > 6; --decimals)
            add('0');
        addInteger(microseconds / powersOfTen.of[6 - decimals], decimals);
        add('.');
    }

    /// Adds the sign and the blanks; returns `tooNarrow` or 0.
    SignalNumber finish(bool negative, SignalNumber tooNarrow) {
        if (negative)
            add('-');
        memset(first, ' ', size_t(next - first));
        return overflowed ? tooNarrow : 0;
    }

private:
    char* const first;
    char* next;
    bool overflowed = false;
};

SignalNumber formatF(const Format& format, const Value& value, RightAligned field) {
    Binary number;
    if (!decompose(value, number))
        return sig::FixedValueSignal;
    if (value.kind == Kind::Fixed && format.decimals == 0) {
        field.addInteger(number.mantissa, 1);
    } else if (uint64_t scaled; format.decimals < 20 && scaleAndRound(number, format.decimals, scaled)) {
        const uint64_t one = powersOfTen.of[format.decimals];
        field.addInteger(scaled % one, format.decimals);
        if (format.decimals > 0)
            field.add('.');
        field.addInteger(scaled / one, 1);
    } else {
        Digits digits;
        expandExactly(number, digits);
        keepDigits(digits, digits.point + format.decimals);
        field.addNumber(digits, digits.point, digits.point > 1 ? digits.point : 1, format.decimals);
    }
    return field.finish(number.negative, sig::FixedValueSignal);
}

SignalNumber formatE(const Format& format, const Value& value, RightAligned field) {
    Binary number;
    if (!decompose(value, number))
        return sig::ExpValueSignal;
    Digits digits;
    roundToSignificant(number, format.significant, digits);
    int64_t whole = format.significant - format.decimals;
    int64_t exponent = digits.point - whole;
    const int64_t largest = format.op == Op::E3 ? 999 : 99;
    if (digits.count == 0 || exponent < -largest) {
        number.negative = false;
        digits.count = 0;
        whole = 1;
        exponent = 0;
    }
    if (exponent > largest)
        return sig::ExpValueSignal;
    field.addInteger(uint64_t(llabs(exponent)), format.op == Op::E3 ? 3 : 2);
    field.addWord(exponent < 0 ? "E-" : "E+");
    field.addNumber(digits, whole, whole, format.decimals);
    return field.finish(number.negative, sig::ExpFormatSignal);
}

/// Prepares a time for printing, which cuts further digits off.
uint64_t roundTime(uint64_t microseconds, int64_t decimals) {
    return decimals > 0 && decimals < 6 ? microseconds + powersOfTen.of[6 - decimals] / 2 : microseconds;
}

SignalNumber formatT(const Format& format, const Value& value, RightAligned field) {
    const uint64_t exact = load<uint64_t>(value.address);
    if (exact >= day)
        return sig::ClockValueSignal;
    const uint64_t time = roundTime(exact, format.decimals);
    const uint64_t seconds = time % day / second;
    field.addFraction(time % second, format.decimals);
    field.addInteger(seconds % 60, 2);
    field.add(':');
    field.addInteger(seconds / 60 % 60, 2);
    field.add(':');
    field.addInteger(seconds / 3600, 1);
    return field.finish(false, sig::ClockFormatSignal);
}

SignalNumber formatD(const Format& format, const Value& value, RightAligned field) {
    const int64_t exact = load<int64_t>(value.address);
    const uint64_t time = roundTime(exact < 0 ? 0 - uint64_t(exact) : uint64_t(exact), format.decimals);
    const uint64_t seconds = time / second;
    const int64_t room = format.width - (format.decimals > 0 ? format.decimals + 1 : 0);
    const bool showsHours = room >= 20, showsMinutes = room >= 13;
    if ((!showsHours && seconds >= 3600) || (!showsMinutes && seconds >= 60))
        return sig::DurationValueSignal;
    field.addWord(" SEC");
    field.addFraction(time % second, format.decimals);
    field.addInteger(seconds % 60, showsMinutes ? 2 : 1);
    if (showsMinutes) {
        field.addWord(" MIN ");
        field.addInteger(seconds / 60 % 60, showsHours ? 2 : 1);
    }
    if (showsHours) {
        field.addWord(" HRS ");
        field.addInteger(seconds / 3600, 1);
    }
    return field.finish(exact < 0, sig::DurationValueSignal);
}

void formatB(const Format& format, const Value& value, char* field) {
    const int step = bitsPerDigit(format.op);
    uint64_t bits = loadBits(value);
    for (int64_t index = 0; index < format.width; ++index, bits <<= step)
        field[index] = "0123456789ABCDEF"[bits >> (64 - step)];
}

void formatA(const Format& format, const Value& value, char* field) {
    const size_t width = size_t(format.width), length = value.length < width ? value.length : width;
    if (length)
        memcpy(field, value.address, length);
    if (width > length)
        memset(field + length, ' ', width - length);
}

} // namespace

SignalNumber formatField(const Format& format, const Value& value, char* field) {
    switch (format.op) {
    case Op::F:
        return formatF(format, value, {field, format.width});
    case Op::E:
    case Op::E3:
        return formatE(format, value, {field, format.width});
    case Op::T:
        return formatT(format, value, {field, format.width});
    case Op::D:
        return formatD(format, value, {field, format.width});
    case Op::A:
        formatA(format, value, field);
        return 0;
    default:
        formatB(format, value, field);
        return 0;
    }
}

} // namespace pearlrt
