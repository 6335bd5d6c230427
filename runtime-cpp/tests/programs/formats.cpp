// Seeded properties of the formats: F and E agree with long decimal arithmetic, input agrees with
// the C library, and GET reads back what PUT wrote.

#include "../../io/formats.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>

using namespace pearlrt;
using std::string;

namespace {

std::mt19937_64 generator(1990);
long comparisons;

int64_t below(int64_t limit) { return int64_t(generator() % uint64_t(limit)); }

void expect(const string& found, const string& wanted, const string& subject) {
    ++comparisons;
    if (found == wanted)
        return;
    printf("%s: found '%s', wanted '%s'\n", subject.c_str(), found.c_str(), wanted.c_str());
    exit(1);
}

string failure(SignalNumber number) { return "signal " + std::to_string(number); }

string put(const Entry& entry, const Value& value) {
    Format format;
    if (const SignalNumber number = resolveFormat(entry, value, false, format))
        return failure(number);
    string field(size_t(format.width), '?');
    const SignalNumber number = formatField(format, value, field.data());
    return number ? failure(number) : field;
}

/// The bytes that a field gives a variable.
string get(const Entry& entry, const string& field, Kind kind, size_t length, size_t size) {
    string variable(size, '?');
    const Value value{kind, length, variable.data()};
    Format format;
    SignalNumber number = resolveFormat(entry, value, true, format);
    number = number ? number : scanField(format, field.data(), field.size(), value);
    return number ? failure(number) : variable;
}

string bytesOf(const void* address, size_t size) { return string(static_cast<const char*>(address), size); }

/// A magnitude as the integer `digits` divided by ten to the `scale`.
struct Exact {
    Exact(uint64_t mantissa, int exponent)
        : digits(std::to_string(mantissa)), scale(exponent < 0 ? -exponent : 0) {
        for (int left = abs(exponent); left > 0; left -= 20) {
            const uint64_t factor = uint64_t(std::pow(exponent < 0 ? 5 : 2, std::min(left, 20)));
            uint64_t carry = 0;
            for (size_t index = digits.size(); index--; carry /= 10)
                digits[index] = char('0' + (carry += factor * uint64_t(digits[index] - '0')) % 10);
            digits = carry ? std::to_string(carry) + digits : digits;
        }
    }

    /// The nearest integer to the magnitude times ten to the `power`; empty for zero.
    string rounded(int64_t power) const {
        const int64_t dropped = scale - power;
        string result = string(size_t(std::max<int64_t>(dropped, 0)) + 1, '0') + digits +
                        string(size_t(std::max<int64_t>(-dropped, 0)), '0');
        if (dropped > 0) {
            bool carry = result[result.size() - size_t(dropped)] >= '5';
            result.resize(result.size() - size_t(dropped));
            for (size_t index = result.size(); carry; carry = result[index] == '0') {
                --index;
                result[index] = result[index] == '9' ? '0' : char(result[index] + 1);
            }
        }
        return result.erase(0, result.find_first_not_of('0'));
    }

    string digits;
    int64_t scale;
};

string withPoint(string digits, int64_t decimals) {
    if (int64_t(digits.size()) <= decimals)
        digits.insert(0, size_t(decimals) + 1 - digits.size(), '0');
    return decimals ? digits.insert(digits.size() - size_t(decimals), ".") : digits;
}

string aligned(bool negative, string text, int64_t width, SignalNumber tooLong) {
    text = negative ? "-" + text : text;
    return int64_t(text.size()) > width ? failure(tooLong) : string(size_t(width) - text.size(), ' ') + text;
}

string referenceE(bool negative, const Exact& number, int64_t width, int64_t decimals, int64_t significant,
                  int places) {
    int64_t power = significant - (int64_t(number.digits.size()) - number.scale);
    if (int64_t(number.rounded(power).size()) > significant)
        --power;
    const string digits = number.rounded(power);
    const int64_t exponent = decimals - power, largest = places == 2 ? 99 : 999;
    if (digits.empty() || exponent < -largest)
        return aligned(false, withPoint("", decimals) + "E+" + string(size_t(places), '0'), width,
                       sig::ExpFormatSignal);
    if (exponent > largest)
        return failure(sig::ExpValueSignal);
    char tail[16];
    snprintf(tail, sizeof tail, "E%+0*d", places + 1, int(exponent));
    return aligned(negative, withPoint(digits, decimals) + tail, width, sig::ExpFormatSignal);
}

void compareWithReference(const Value& value, bool negative, const Exact& number, const string& shown) {
    const int64_t decimals = below(below(8) ? 8 : 40), significant = decimals + 1 + below(below(4) ? 2 : 22);
    const int64_t width = decimals + 1 + below(below(8) ? 32 : 400);
    const string subject = shown + " with " + std::to_string(width) + "," + std::to_string(decimals) + "," +
                           std::to_string(significant);
    expect(put({Op::F, 2, {width, decimals}}, value),
           aligned(negative, withPoint(number.rounded(decimals), decimals), width, sig::FixedValueSignal),
           "F of " + subject);
    for (const Op op : {Op::E, Op::E3})
        expect(put({op, 3, {width, decimals, significant}}, value),
               referenceE(negative, number, width, decimals, significant, op == Op::E ? 2 : 3),
               "E of " + subject);
}

/// Rich in ties, in neighbours of powers of ten, and in extremes.
double randomFloat() {
    double real;
    const uint64_t bits = generator();
    memcpy(&real, &bits, sizeof real);
    const double choices[] = {std::isfinite(real) ? real : 0.0,
                              std::ldexp(double(below(4000)), -int(below(12))),
                              std::ldexp(double(bits >> 11), int(below(160)) - 130),
                              std::nextafter(std::pow(10.0, double(below(60) - 30)), below(2) ? 0 : INFINITY),
                              std::pow(10.0, double(below(40) - 20)) * double(below(1000)),
                              std::ldexp(double(below(100)), -1074)};
    return choices[below(6)] * (below(2) ? 1 : -1);
}

template <class Real>
void checkFloat(Real real, size_t precision, int64_t digitsNeeded) {
    const Value value{Kind::Float, precision, &real};
    int exponent;
    const double fraction = std::frexp(std::fabs(double(real)), &exponent);
    char shown[40];
    snprintf(shown, sizeof shown, "%a", double(real));
    compareWithReference(value, real < 0, Exact(uint64_t(std::ldexp(fraction, 53)), exponent - 53), shown);

    const Entry full{Op::E3, 2, {30, digitsNeeded - 1}};
    const Real unsignedZero = real == 0 ? 0 : real;
    expect(get(full, put(full, value), Kind::Float, precision, sizeof real),
           bytesOf(&unsignedZero, sizeof real), shown);

    const Entry brief{Op::E3, 2, {30, below(digitsNeeded)}};
    const string field = put(brief, value);
    const Real nearest =
        Real(sizeof real == 4 ? strtof(field.c_str(), nullptr) : strtod(field.c_str(), nullptr));
    expect(get(brief, field, Kind::Float, precision, sizeof real),
           std::isinf(nearest) ? failure(sig::FloatIsINFSignal) : bytesOf(&nearest, sizeof real), field);
}

void checkFixed() {
    const size_t precision = size_t(below(64)), size = bytesForBits(uint32_t(precision) + 1);
    const int64_t extremes[] = {INT64_MIN, INT64_MAX, int64_t(generator()),
                                int64_t(generator()) >> below(64)};
    int64_t fixed = extremes[below(4)] >> (63 - precision);
    const Value value{Kind::Fixed, precision, &fixed};
    const string shown = std::to_string(fixed);
    compareWithReference(value, fixed < 0, Exact(fixed < 0 ? 0 - uint64_t(fixed) : uint64_t(fixed), 0),
                         shown);
    for (const Entry& entry :
         {Entry{Op::List, 0, {}}, Entry{Op::F, 2, {30, below(8)}}, Entry{Op::E, 2, {30, 19}}})
        expect(get(entry, put(entry, value), Kind::Fixed, precision, size), bytesOf(&fixed, size), shown);
    expect(get({Op::F, 1, {30}}, std::to_string(uint64_t(1) << precision), Kind::Fixed, precision, size),
           failure(sig::FixedRangeSignal), "one above the largest");
}

void checkBit() {
    const size_t length = size_t(1 + below(64)), size = bytesForBits(uint32_t(length));
    uint64_t bits = generator() >> (64 - length) << (8 * size - length);
    const Entry entry{Op(int(Op::B1) + below(4)), 0, {}};
    const string field = put(entry, {Kind::Bit, length, &bits});
    expect(get(entry, field, Kind::Bit, length, size), bytesOf(&bits, size), field);
}

void checkTimes() {
    const int64_t decimals = below(9), unit = decimals >= 6 ? 1 : int64_t(std::pow(10, 6 - decimals));
    const auto printed = [=](int64_t time) { return (time + (decimals ? unit / 2 : 0)) / unit * unit; };

    int64_t clock = below(4) ? below(day) : day - 1 - below(1000000);
    const Entry t{Op::T, 2, {20, decimals}};
    const string clockField = put(t, {Kind::Clock, 0, &clock});
    clock = printed(clock) % day;
    expect(get(t, clockField, Kind::Clock, 0, 8), bytesOf(&clock, 8), clockField);

    const int64_t magnitude = int64_t(generator() >> (2 + below(60))), sign = below(2) ? 1 : -1;
    int64_t duration = sign * magnitude;
    const Entry d{Op::D, 2, {40, decimals}};
    const string durationField = put(d, {Kind::Duration, 0, &duration});
    duration = sign * printed(magnitude);
    expect(get(d, durationField, Kind::Duration, 0, 8), bytesOf(&duration, 8), durationField);
}

} // namespace

int main() {
    for (int round = 0; round < 10000; ++round) {
        const double real = randomFloat();
        checkFloat(real, 52, 17);
        if (std::fabs(real) < 3e38)
            checkFloat(float(real), 23, 9);
        checkFixed();
        checkBit();
        checkTimes();
    }
    puts(comparisons > 100000 ? "agreed" : "too few comparisons");
}
