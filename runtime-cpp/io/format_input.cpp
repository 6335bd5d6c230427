// From text to values. A FLOAT gets the nearest number of its own precision.

#include "formats.hpp"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace pearlrt {
namespace {

/// Reads a field, without the blanks and tabs around it.
class Scanner {
public:
    Scanner(const char* field, size_t length) : next(field), end(field + length) {
        skipBlanks();
        while (end != next && (end[-1] == ' ' || end[-1] == '\t'))
            --end;
    }

    bool atEnd() const { return next == end; }
    bool atDigit() const { return next != end && *next >= '0' && *next <= '9'; }
    char take() { return *next++; }

    void skipBlanks() {
        while (end - next >= 4 && memcmp(next, "    ", 4) == 0)
            next += 4;
        while (accept(' ') || accept('\t')) {
        }
    }

    bool accept(char byte) { return next != end && *next == byte && ++next; }

    bool acceptUnit(const char* unit) {
        if (end - next < 3 || memcmp(next, unit, 3) != 0)
            return false;
        next += 3;
        return true;
    }

    /// Takes an optional sign, and tells whether it is a minus.
    bool sign() { return !accept('+') && accept('-'); }

    /// Takes digits; false if there are none. The number stops growing once it is out of all ranges.
    bool integer(uint64_t& number) {
        const bool any = atDigit();
        for (number = 0; atDigit(); ++next)
            if (number < uint64_t(1) << 56)
                number = number * 10 + uint64_t(*next - '0');
        return any;
    }

    /// Takes the digits behind a point, as rounded microseconds.
    uint64_t fraction() {
        uint64_t tenths = 0;
        for (uint64_t weight = second; atDigit(); weight /= 10)
            tenths += weight * uint64_t(take() - '0');
        return (tenths + 5) / 10;
    }

private:
    const char* next;
    const char* end;
};

/// Takes digits with at most one point; without one, the last `decimals` are the fraction.
bool scanDigits(Scanner& scanner, int64_t decimals, Digits& digits) {
    bool anyDigit = false, hasPoint = false;
    int count = 0;
    int64_t point = 0;
    for (;;) {
        if (!hasPoint && scanner.accept('.'))
            hasPoint = true;
        if (!scanner.atDigit())
            break;
        anyDigit = true;
        const char digit = scanner.take();
        if (count == 0 && digit == '0') {
            point -= hasPoint;
            continue;
        }
        point += !hasPoint;
        if (count < Digits::capacity)
            digits.text[count++] = digit;
        else if (digit != '0')
            digits.text[count - 1] = '1'; // All that matters so far out is that something follows.
    }
    digits.count = count;
    digits.point = hasPoint ? point : point - decimals;
    return anyDigit;
}

void storeLowBytes(const Value& value, uint64_t bits, size_t size) {
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
                  "values are stored least significant byte first");
    if (size == 4)
        memcpy(value.address, &bits, 4);
    else
        memcpy(value.address, &bits, size);
}

SignalNumber storeFixed(const Digits& digits, bool negative, const Value& value) {
    const int64_t whole = digits.count ? digits.point : 0;
    if (whole > 19)
        return sig::FixedRangeSignal;
    uint64_t magnitude = 0;
    for (int index = 0; index < whole; ++index)
        magnitude = magnitude * 10 + uint64_t(digits.at(index) - '0');
    magnitude += digits.at(whole) >= '5';
    if (magnitude > (uint64_t(1) << value.length) - !negative)
        return sig::FixedRangeSignal;
    storeLowBytes(value, negative ? 0 - magnitude : magnitude, bytesForBits(uint32_t(value.length) + 1));
    return 0;
}

template <class Real, int exactDigits, int exactPower>
SignalNumber storeFloat(Digits& digits, bool negative, const Value& value,
                        Real (*convert)(const char*, char**)) {
    static constexpr double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                        1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const int64_t exponent = digits.count ? digits.point - digits.count : 0;
    Real real;
    if (digits.count <= exactDigits && llabs(exponent) <= exactPower) {
        // Both operands are exact, so the one operation rounds correctly.
        int64_t integer = 0;
        for (int index = 0; index < digits.count; ++index)
            integer = integer * 10 + (digits.text[index] - '0');
        real =
            exponent < 0 ? Real(integer) / Real(powers[-exponent]) : Real(integer) * Real(powers[exponent]);
    } else {
        snprintf(digits.text + digits.count, sizeof digits.text - Digits::capacity, "e%lld",
                 (long long)exponent);
        real = convert(digits.text, nullptr);
        if (__builtin_isinf(real))
            return sig::FloatIsINFSignal;
    }
    real = negative ? -real : real;
    memcpy(value.address, &real, sizeof real);
    return 0;
}

SignalNumber scanNumber(const Format& format, Scanner scanner, const Value& value) {
    const bool isF = format.op == Op::F;
    const bool negative = scanner.sign();
    Digits digits;
    bool valid = scanDigits(scanner, isF ? format.decimals : 0, digits);
    if (valid && !isF && scanner.accept('E')) {
        const bool downwards = scanner.sign();
        uint64_t exponent;
        valid = scanner.integer(exponent);
        digits.point += downwards ? -int64_t(exponent) : int64_t(exponent);
    }
    if (!valid || !scanner.atEnd())
        return isF ? sig::FixedValueSignal : sig::ExpValueSignal;
    if (value.kind == Kind::Fixed)
        return storeFixed(digits, negative, value);
    return value.length <= 23 ? storeFloat<float, 7, 10>(digits, negative, value, strtof)
                              : storeFloat<double, 15, 22>(digits, negative, value, strtod);
}

int digitValue(char digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    const int letter = digit | 0x20;
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : 16;
}

SignalNumber scanBits(const Format& format, Scanner scanner, const Value& value) {
    const int step = bitsPerDigit(format.op);
    if (scanner.atEnd())
        return sig::BitValueSignal;
    uint64_t bits = 0;
    for (int missing = int(value.length); !scanner.atEnd(); missing -= step) {
        const int digit = digitValue(scanner.take());
        if (missing <= 0 || digit >> step != 0 || (missing < step && digit % (1 << (step - missing)) != 0))
            return sig::BitValueSignal;
        bits |= uint64_t(digit) << (64 - step) >> (int(value.length) - missing);
    }
    const size_t size = bytesForBits(uint32_t(value.length));
    storeLowBytes(value, bits >> (64 - 8 * size), size);
    return 0;
}

SignalNumber scanClock(Scanner scanner, const Value& value) {
    const bool hasHours = scanner.atDigit();
    uint64_t hours = 0, minutes, seconds;
    while (scanner.atDigit())
        hours = (hours * 10 + uint64_t(scanner.take() - '0')) % 24;
    if (!hasHours || !scanner.accept(':') || !scanner.integer(minutes) || !scanner.accept(':') ||
        !scanner.integer(seconds))
        return sig::ClockValueSignal;
    const uint64_t fraction = scanner.accept('.') ? scanner.fraction() : 0;
    if (!scanner.atEnd() || minutes >= 60 || seconds >= 60)
        return sig::ClockValueSignal;
    storeLowBytes(value, (hours * hour + minutes * minute + seconds * second + fraction) % day, 8);
    return 0;
}

SignalNumber scanDuration(Scanner scanner, const Value& value) {
    constexpr uint64_t largest = INT64_MAX;
    const struct {
        const char* name;
        uint64_t size, most;
    } units[] = {{"HRS", hour, largest / hour}, {"MIN", minute, 59}, {"SEC", second, 59}};
    const bool negative = scanner.sign();
    uint64_t total = 0;
    size_t unit = 0;
    do {
        scanner.skipBlanks();
        uint64_t count;
        const bool hasWhole = scanner.integer(count), hasPoint = scanner.accept('.');
        if (!hasWhole && !scanner.atDigit())
            return sig::DurationValueSignal;
        total += hasPoint ? scanner.fraction() : 0;
        scanner.skipBlanks();
        while (unit < 3 && !scanner.acceptUnit(units[unit].name))
            ++unit;
        if (unit == 3 || count > units[unit].most || (hasPoint && units[unit].size != second))
            return sig::DurationValueSignal;
        total += count * units[unit++].size;
    } while (!scanner.atEnd());
    if (total > largest + negative)
        return sig::DurationValueSignal;
    storeLowBytes(value, negative ? 0 - total : total, 8);
    return 0;
}

} // namespace

SignalNumber scanField(const Format& format, const char* field, size_t length, const Value& value) {
    switch (format.op) {
    case Op::F:
    case Op::E:
    case Op::E3:
        return scanNumber(format, {field, length}, value);
    case Op::T:
        return scanClock({field, length}, value);
    case Op::D:
        return scanDuration({field, length}, value);
    case Op::A:
        return formatField({Op::A, int64_t(value.length), 0, 0},
                           {Kind::Char, length, const_cast<char*>(field)}, static_cast<char*>(value.address));
    default:
        return scanBits(format, {field, length}, value);
    }
}

} // namespace pearlrt
