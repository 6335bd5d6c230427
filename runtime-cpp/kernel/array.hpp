// An array of plain values that grows at its end.
#pragma once

#include "output.hpp"

#include <stdlib.h>

namespace pearlrt {

/// It has no destructor, so that one with static storage can be used until the very end of the program.
template <class Element>
class GrowingArray {
public:
    void reserve(size_t wanted) {
        if (wanted > capacity)
            elements = resize(elements, capacity = wanted);
    }

    void add(const Element& element) {
        if (count == capacity)
            reserve(2 * count + 16);
        elements[count++] = element;
    }

    /// Cuts elements off, or adds ones with their default values.
    void setSize(size_t wanted) {
        reserve(wanted);
        for (; count < wanted; ++count)
            elements[count] = Element();
        count = wanted;
    }

    /// Sorts by the `key()` of the elements.
    void sort() {
        if (count != 0)
            qsort(elements, count, sizeof(Element), [](const void* one, const void* other) {
                const auto left = static_cast<const Element*>(one)->key();
                const auto right = static_cast<const Element*>(other)->key();
                return (left > right) - (left < right);
            });
    }

    /// How many elements of a sorted array have a key below `key`.
    size_t countBelow(uintptr_t key) const {
        size_t low = 0;
        for (size_t high = count; low < high;) {
            const size_t middle = low + (high - low) / 2;
            elements[middle].key() < key ? low = middle + 1 : high = middle;
        }
        return low;
    }

    size_t size() const { return count; }
    Element& operator[](size_t index) const { return elements[index]; }
    Element* begin() const { return elements; }
    Element* end() const { return elements + count; }

private:
    Element* elements = nullptr;
    size_t count = 0;
    size_t capacity = 0;
};

} // namespace pearlrt
