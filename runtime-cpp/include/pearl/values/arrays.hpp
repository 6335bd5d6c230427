// Arrays (3.3), and the values that variables have without INIT (3.1).
#pragma once

#include "floats.hpp"

namespace pearlrt {

/// One dimension. Its own types keep stores to PEARL variables from making g++ read it again.
struct Bounds {
    long long lower;
    long long extent;
};

namespace fail {
PEARL_FAILURE index(int64_t offset, int64_t lower, int64_t extent, Site site);
PEARL_FAILURE dimension(int64_t number, int rank, Site site);
} // namespace fail

/// Checks an index, and gives its distance from the lower bound.
PEARL_INLINE int64_t index(int64_t value, int64_t lower, int64_t extent, Site site) {
    const uint64_t offset = uint64_t(value) - uint64_t(lower);
    if (PEARL_UNLIKELY(offset >= uint64_t(extent)))
        fail::index(int64_t(offset), lower, extent, site);
    return int64_t(offset);
}

PEARL_INLINE int64_t index(int64_t value, Bounds bounds, Site site) {
    return index(value, bounds.lower, bounds.extent, site);
}

PEARL_INLINE bool holds(Bounds bounds, int64_t index) {
    return uint64_t(index - bounds.lower) < uint64_t(bounds.extent);
}

/// An array with its bounds, as parameters, references and imports have it.
template <class Element, int rank>
struct Array {
    Element* data;
    Bounds bounds[rank];

    void reset() { *this = {}; }

    int64_t count() const {
        int64_t all = 1;
        for (const Bounds& one : bounds)
            all *= one.extent;
        return all;
    }

    PEARL_INLINE int32_t lower(int64_t number, Site site) const { return int32_t(at(number, site).lower); }

    PEARL_INLINE int32_t upper(int64_t number, Site site) const {
        return int32_t(at(number, site).lower + at(number, site).extent - 1);
    }

private:
    PEARL_INLINE Bounds at(int64_t number, Site site) const {
        if (PEARL_UNLIKELY(uint64_t(number) - 1 >= rank))
            fail::dimension(number, rank, site);
        return bounds[number - 1];
    }
};

template <class Element, int rank>
PEARL_INLINE Array<Element, rank> follow(const Array<Element, rank>& reference, Site site) {
    follow(reference.data, site);
    return reference;
}

PEARL_INLINE void reset(float& variable) { variable = unset; }
PEARL_INLINE void reset(double& variable) { variable = unset; }

template <class T>
PEARL_INLINE void reset(T& variable) {
    if constexpr (__is_class(T))
        variable.reset();
    else
        variable = T{};
}

template <class Element>
inline void resetAll(Element* elements, size_t count) {
    for (size_t i = 0; i < count; ++i)
        reset(elements[i]);
}

// The most frequent cases are no templates, which g++ is slow to choose among very many variables.
inline void resetFloats(float* elements, size_t count) { resetAll(elements, count); }
inline void resetFloats(double* elements, size_t count) { resetAll(elements, count); }

template <class Element, size_t count>
inline void reset(Element (&array)[count]) {
    resetAll(array, count);
}

/// INIT with fewer values than elements: the last one fills the rest.
template <class Element, size_t count, size_t given>
inline void fill(Element (&array)[count], const Element (&values)[given]) {
    for (size_t i = 0; i < given; ++i)
        array[i] = values[i];
    for (size_t i = given; i < count; ++i)
        array[i] = values[given - 1];
}

} // namespace pearlrt
