// The formats of 8.6, in both directions. They know no dation and no task.
#pragma once

#include <pearl/io.hpp>
#include <pearl/signals.hpp>
#include <string.h>

namespace pearlrt {

/// One value of a simple type.
struct Value {
    Kind kind;
    /// The precision, or the number of bits or characters.
    size_t length;
    void* address;
};

/// A format with its defaults filled in.
struct Format {
    Op op;
    int64_t width;
    int64_t decimals;
    int64_t significant;
};

constexpr int64_t widestField = 1 << 24;

/// Pairs an entry with a value, and resolves LIST. Like the next two, it returns the signal to
/// induce, or 0.
SignalNumber resolveFormat(const Entry& entry, const Value& value, bool forInput, Format& format);

/// Fills `field` with exactly `format.width` bytes.
SignalNumber formatField(const Format& format, const Value& value, char* field);

/// Stores the value that `field` spells. A failure leaves the variable alone.
SignalNumber scanField(const Format& format, const char* field, size_t length, const Value& value);

/// The letters of a format, as in `B4`.
const char* nameOf(Op op);

/// The keyword of a simple type.
const char* nameOf(Kind kind);

/// The number at an address that need not be aligned.
template <class Number>
Number load(const void* address) {
    Number number;
    memcpy(&number, address, sizeof number);
    return number;
}

inline int64_t loadFixed(const Value& value) {
    if (value.length > 15)
        return value.length > 31 ? load<int64_t>(value.address) : load<int32_t>(value.address);
    return value.length > 7 ? load<int16_t>(value.address) : load<int8_t>(value.address);
}

inline double loadFloat(const Value& value) {
    return value.length <= 23 ? double(load<float>(value.address)) : load<double>(value.address);
}

/// The bits of a BIT, left-aligned in 64.
inline uint64_t loadBits(const Value& value) {
    const uint64_t bits = value.length > 32   ? load<uint64_t>(value.address)
                          : value.length > 16 ? uint64_t(load<uint32_t>(value.address)) << 32
                          : value.length > 8  ? uint64_t(load<uint16_t>(value.address)) << 48
                                              : uint64_t(load<uint8_t>(value.address)) << 56;
    return bits & ~uint64_t(0) << (64 - value.length);
}

/// The number of bits that one digit of a B format stands for.
constexpr int bitsPerDigit(Op op) { return int(op) - int(Op::B1) + 1; }

/// The decimal digits of a magnitude: 0.`text` times ten to the `point`. Zero has none.
struct Digits {
    /// Enough for every double, and to round any text correctly to one.
    static constexpr int capacity = 800;

    char text[capacity + 32];
    int count = 0;
    int64_t point = 0;

    /// The digit with this index; zeros go on in both directions.
    char at(int64_t index) const { return index >= 0 && index < count ? text[index] : '0'; }
};

} // namespace pearlrt
