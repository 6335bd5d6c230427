// What all kinds of values share.
#pragma once

#include "../base.hpp"

// Code that seldom runs compiles much faster if each operation stays a call.
#ifdef PEARL_COLD
#define PEARL_INLINE inline
#else
#define PEARL_INLINE [[gnu::always_inline]] inline
#endif

#define PEARL_FAILURE [[noreturn, gnu::cold]] void

namespace pearlrt {

namespace detail {
template <bool first, class A, class B>
struct Choose {
    using Type = A;
};
template <class A, class B>
struct Choose<false, A, B> {
    using Type = B;
};
} // namespace detail

template <bool first, class A, class B>
using Choose = typename detail::Choose<first, A, B>::Type;

/// `T*`, written so that a function type needs no declarator.
template <class T>
using Ref = T*;

namespace fail {
PEARL_FAILURE nil(Site site);
PEARL_FAILURE noResult(Site site);
} // namespace fail

template <class T>
PEARL_INLINE T& follow(T* reference, Site site) {
    if (PEARL_UNLIKELY(reference == nullptr))
        fail::nil(site);
    return *reference;
}

/// IS. A call keeps the C++ compiler from objecting to a comparison whose result it knows.
PEARL_INLINE bool same(const void* a, const void* b) { return a == b; }

/// Two user names for one system name are the same signal.
inline bool sameSignal(const int32_t* a, const int32_t* b) { return a && b ? *a == *b : a == b; }

} // namespace pearlrt
