// The header that generated code includes.
#pragma once

#include "../pearl.hpp"
#include "values.hpp"

namespace rt = pearlrt;

#define PEARL_TEXT_OF(number) #number
#define PEARL_LINE_TEXT(line) PEARL_TEXT_OF(line)

/// The PEARL position that the `#line` directives give this place.
#define HERE __FILE__ ":" PEARL_LINE_TEXT(__LINE__)

/// For a function that runs once, or on which the optimiser would spend minutes.
#ifdef __clang__
#define PEARL_UNOPTIMIZED [[clang::optnone]]
#else
#define PEARL_UNOPTIMIZED [[gnu::optimize("O0")]]
#endif

// These warnings would judge the PEARL program, which may leave a variable unused, compare one with itself
// or recurse without end. The PEARL compiler has had its say on that.
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-parameter"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunneeded-internal-declaration"
#pragma GCC diagnostic ignored "-Wunused-label"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wself-assign"
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#pragma GCC diagnostic ignored "-Wreturn-local-addr"

// g++ gives these for an access whose check is certain to fail, and which therefore never happens.
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"

// A string of variable length gets a buffer of just that length.
#pragma GCC diagnostic ignored "-Wvla-cxx-extension"

namespace pearlrt {

/// A local variable whose address a callee might use, for all that the C++ compiler knows.
struct Anchor {
    char unused;
};

/// `enter`, for a function whose last call must not become a jump: its frame stays as long as its `anchor`.
[[gnu::always_inline, gnu::artificial]] inline void enterKeeping(Anchor& anchor, size_t bytes, Site site) {
    asm volatile("" : : "r"(&anchor));
    enter(bytes, site);
}

/// `DATE`
inline Char<10> today() {
    Char<10> text;
    date(text.data);
    return text;
}

/// The elements `first` to `last` of a row. An empty slice is reported when its turn comes.
template <class Element>
inline Item slice(Element* row, const Type* type, Bounds bounds, int64_t first, int64_t last, Site site) {
    if (last < first)
        return {row, type, 0};
    const int64_t start = index(first, bounds, site);
    return {row + start, type, index(last, bounds, site) - start + 1};
}

/// A FIXED whose working precision exceeds its type (4.3). LIST goes by the type if the value fits it.
template <int nominal, int working, class Number>
inline Item wideItem(const Number* value) {
    return {value, fits<nominal>(*value) ? &fixedType<nominal> : &fixedType<working>, 1};
}

/// The string is the text of a variable.
inline void convertTo(CharView string, const Item* items, size_t itemCount, const Entry* list, size_t entries,
                      Site site) {
    convertTo(const_cast<char*>(string.data), string.length, items, itemCount, list, entries, site);
}

inline void convertFrom(CharView string, const Item* items, size_t itemCount, const Entry* list,
                        size_t entries, Site site) {
    convertFrom(string.data, string.length, items, itemCount, list, entries, site);
}

/// A variable as inserted C++ sees it (2.7): `_v.x` is the number or the pointer.
template <class Value>
struct [[gnu::may_alias]] Cell {
    Value x;
};

} // namespace pearlrt
