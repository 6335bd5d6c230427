// The critical sections within which a task may be waiting; see <pearl/deeds.hpp>.
#pragma once

#include <stddef.h>

namespace pearlrt {

/// It may list too much, since a signal can leave a section without ending it.
class OpenSections {
public:
    struct Section {
        const void* object;
        size_t count;
    };

    void add(const void* object) {
        if (Section* const known = find(object))
            ++known->count;
        else if (size < capacity)
            sections[size++] = {object, 1};
        else
            isComplete = false;
    }

    void remove(const void* object) {
        if (Section* const known = find(object); known && --known->count == 0)
            *known = sections[--size];
    }

    void clear() {
        size = 0;
        isComplete = true;
    }

    const Section* begin() const { return sections; }
    const Section* end() const { return sections + size; }

    /// If not, the task may be within any section.
    bool isComplete = true;

private:
    static constexpr unsigned capacity = 6;

    Section* find(const void* object) {
        for (Section* section = sections; section != sections + size; ++section)
            if (section->object == object)
                return section;
        return nullptr;
    }

    unsigned size = 0;
    Section sections[capacity];
};

} // namespace pearlrt
