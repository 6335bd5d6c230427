// A list that can lie in memory which two processes share.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pearlrt::explore {

/// All zeros is an empty list.
template <class Element, size_t capacity>
class FixedList {
public:
    /// Returns false if there is no room.
    bool add(const Element& element) { return count < capacity && (elements[count++] = element, true); }

    void cutTo(size_t size) { count = size; }

    uint32_t size() const { return uint32_t(count); }
    const Element& operator[](size_t index) const { return elements[index]; }
    const Element* begin() const { return elements; }
    const Element* end() const { return elements + count; }

private:
    size_t count;
    Element elements[capacity];
};

} // namespace pearlrt::explore
