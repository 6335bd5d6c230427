// The formats of 8.6, in both directions. They know no dation and no task.
#pragma once

#include <pearl/io.hpp>
#include <pearl/signals.hpp>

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

int64_t loadFixed(const Value& value);
double loadFloat(const Value& value);

/// The bits of a BIT, left-aligned in 64.
uint64_t loadBits(const Value& value);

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
