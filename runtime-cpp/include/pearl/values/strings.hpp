// CHAR strings (4.6) and REF CHAR() (3.6). A value is the address of its characters; its length is a template
// argument, or part of a `CharView` if it is known only at run time.
#pragma once

#include "../io.hpp"
#include "common.hpp"

namespace pearlrt {

constexpr int longestString = 32767;

template <int n>
struct Char {
    char data[n];

    /// For initial values.
    template <int size>
    static constexpr Char of(const char (&literal)[size]) {
        Char string{};
        for (int i = 0; i < n; ++i)
            string.data[i] = i < size - 1 ? literal[i] : ' ';
        return string;
    }

    void reset() { __builtin_memset(data, ' ', n); }
};

struct CharView {
    const char* data;
    int64_t length;

    operator Item() const { return {data, &stringType, length}; }
};

struct RefChar {
    char* data;
    int64_t capacity;
    int64_t length;
    bool isInv;

    void reset() { *this = {}; }
};

namespace fail {
PEARL_FAILURE charPosition(int64_t first, int64_t last, int64_t length, Site site);
PEARL_FAILURE charCount(int64_t first, int64_t count, int64_t length, Site site);
PEARL_FAILURE toChar(int64_t value, Site site);
} // namespace fail

/// The source may overlap the target. Going through registers lets g++ inline short copies of any length.
template <int n, int from>
PEARL_INLINE void assign(char* target, const char* source) {
    if constexpr (from <= 64) {
        char copy[from];
        __builtin_memcpy(copy, source, from);
        __builtin_memcpy(target, copy, from);
    } else {
        __builtin_memmove(target, source, from);
    }
    if constexpr (from < n)
        __builtin_memset(target + from, ' ', n - from);
}

/// The target is the text of a variable.
void assign(CharView target, CharView source, Site site);

template <int n, int from>
PEARL_INLINE Char<n> padded(const char* source) {
    Char<n> string;
    assign<n, from>(string.data, source);
    return string;
}

template <int n>
inline Char<n> padded(CharView source, Site site) {
    Char<n> string;
    assign({string.data, n}, source, site);
    return string;
}

/// CAT into `buffer`, which has room for both.
CharView join(char* buffer, CharView left, CharView right, Site site);

/// Negative, zero or positive, after padding. Bytes count as signed.
int compare(CharView a, CharView b);

namespace detail {
/// Eight characters from `offset` on, padded, in the order of memory.
template <int n, int offset>
PEARL_INLINE uint64_t paddedWord(const char* text) {
    constexpr int count = n - offset >= 8 ? 8 : n - offset;
    constexpr uint64_t blanks = 0x2020202020202020;
    if constexpr (count <= 0) {
        return blanks;
    } else {
        uint64_t word = 0;
        __builtin_memcpy(&word, text + offset, count);
        return word | blanks << (8 * count - 1) << 1;
    }
}
} // namespace detail

template <int n, int m, int offset = 0>
PEARL_INLINE int compare(const char* a, const char* b) {
    if constexpr (n == 1 && m == 1) {
        return int8_t(*a) - int8_t(*b);
    } else if constexpr (n > 32 || m > 32) {
        return compare({a, n}, {b, m});
    } else if constexpr (offset >= n && offset >= m) {
        return 0;
    } else {
        constexpr uint64_t signs = 0x8080808080808080;
        const uint64_t x = detail::paddedWord<n, offset>(a), y = detail::paddedWord<m, offset>(b);
        if (x != y)
            return __builtin_bswap64(x ^ signs) < __builtin_bswap64(y ^ signs) ? -1 : 1;
        return compare<n, m, offset + 8>(a, b);
    }
}

/// Checks a selection of `count` characters, and gives its offset.
PEARL_INLINE int64_t charOffset(int64_t first, int64_t count, int64_t length, Site site) {
    if (PEARL_UNLIKELY(count > length || uint64_t(first) - 1 > uint64_t(length - count)))
        fail::charCount(first, count, length, site);
    return first - 1;
}

PEARL_INLINE CharView select(CharView text, int64_t first, int64_t last, Site site) {
    if (PEARL_UNLIKELY(first < 1 || last < first || last > text.length))
        fail::charPosition(first, last, text.length, site);
    return {text.data + first - 1, last - first + 1};
}

PEARL_INLINE Char<1> toChar(int64_t value, Site site) {
    if (PEARL_UNLIKELY(value != int8_t(value)))
        fail::toChar(value, site);
    return {{char(value)}};
}

template <int n>
PEARL_INLINE RefChar refChar(Char<n>* string, bool isInv) {
    return string ? RefChar{string->data, n, n, isInv} : RefChar{};
}

PEARL_INLINE RefChar& follow(RefChar& reference, Site site) {
    follow(reference.data, site);
    return reference;
}

PEARL_INLINE CharView text(const RefChar& reference) { return {reference.data, reference.length}; }

/// The same reference, unless its string is INV.
RefChar& changeable(RefChar& reference, Site site);

/// `CONT r := source`
void store(RefChar& reference, CharView source, Site site);

} // namespace pearlrt
