// BIT strings (4.6). A string of `n` bits lies at the top of its integer, with zeros below.
#pragma once

#include "common.hpp"

namespace pearlrt {

template <int n>
using Bits = Choose<(n <= 16), Choose<(n <= 8), uint8_t, uint16_t>, Choose<(n <= 32), uint32_t, uint64_t>>;

/// How many bits of its integer a BIT(n) leaves unused.
template <int n>
constexpr int spareBits = 8 * sizeof(Bits<n>) - n;

template <int n>
constexpr Bits<n> allBits = Bits<n>(UINT64_MAX << spareBits<n>);

namespace fail {
PEARL_FAILURE bitPosition(int64_t first, int count, int length, Site site);
PEARL_FAILURE bitsTooLong(int length, int room, Site site);
PEARL_FAILURE toBits(int64_t value, int length, Site site);
} // namespace fail

PEARL_INLINE uint8_t bit(bool truth) { return uint8_t(truth << 7); }

/// Pads a BIT(from) to a BIT(n).
template <int n, int from>
PEARL_INLINE Bits<n> padBits(Bits<from> bits) {
    return Bits<n>(Bits<n>(bits) << 8 * (sizeof(Bits<n>) - sizeof(bits)));
}

template <int n>
PEARL_INLINE Bits<n> invert(Bits<n> bits) {
    return bits ^ allBits<n>;
}

template <int n, int m>
PEARL_INLINE Bits<n + m> joinBits(Bits<n> left, Bits<m> right) {
    return padBits<n + m, n>(left) | padBits<n + m, m>(right) >> n;
}

template <int n>
PEARL_INLINE Bits<n> shift(Bits<n> bits, int64_t count) {
    if (count >= 0)
        return count < n ? Bits<n>(bits << count) : 0;
    return count > -n ? (bits >> -count) & allBits<n> : 0;
}

template <int n>
PEARL_INLINE Bits<n> rotate(Bits<n> bits, int64_t count) {
    const unsigned left = (n & (n - 1)) == 0 ? count & (n - 1) : (count % n + n) % n;
    return Bits<n>(bits << left | bits >> ((n - left) % n)) & allBits<n>;
}

template <int n>
PEARL_INLINE Choose<(n <= 31), int32_t, int64_t> bitsToFixed(Bits<n> bits) {
    return bits >> spareBits<n>;
}

template <int n>
PEARL_INLINE Bits<n> toBits(int64_t value, Site site) {
    if (PEARL_UNLIKELY(uint64_t(value) >> n != 0))
        fail::toBits(value, n, site);
    return Bits<n>(uint64_t(value) << spareBits<n>);
}

/// Checks a selection of `count` bits, and gives back its first position.
PEARL_INLINE int bitPosition(int64_t first, int count, int length, Site site) {
    if (PEARL_UNLIKELY(uint64_t(first) - 1 > uint64_t(length - count)))
        fail::bitPosition(first, count, length, site);
    return int(first);
}

template <int count, class Word>
PEARL_INLINE Bits<count> selectBits(Word bits, int first) {
    return Bits<count>(Bits<count>(bits >> (8 * sizeof(Word) + 1 - first - count)) << spareBits<count>);
}

template <class Word>
PEARL_INLINE bool isSet(Word bits, int position) {
    return bits >> (8 * sizeof(Word) - position) & 1;
}

template <int count, class Word>
PEARL_INLINE void storeBits(Word& bits, int first, Bits<count> value) {
    const int below = 8 * sizeof(Word) + 1 - first - count;
    const Word mask = Word(Word(allBits<count> >> spareBits<count>) << below);
    bits = Word((bits & ~mask) | Word(value >> spareBits<count>) << below);
}

} // namespace pearlrt
