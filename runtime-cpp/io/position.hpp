// The position of a user dation within its DIM (8.4). It knows nothing of files.
#pragma once

#include <pearl/module.hpp>

namespace pearlrt {

/// Wide enough for any sum of distances times dimensions.
__extension__ using Distance = __int128;

/// Coordinates, counted from 0. Those of a move may lie anywhere until `Position` has checked them.
struct Place {
    Distance page, line, column;
};

class Position {
public:
    explicit Position(const DationInfo& description);

    void rewind() { moveTo({0, 0, 0}); }

    Place place() const;

    /// Where a position entry other than SOP and EOF leads.
    Place targetOf(const Entry& entry) const;

    /// Carries out SOP.
    void storeIn(const Entry& entry) const;

    /// The place that has this many elements before it.
    Place placeOf(Distance elementsBefore) const;

    /// Carries and wraps as far as the dation allows, or induces DationIndexBoundSignal.
    Place checked(Place target) const;

    /// `target` has been checked.
    void moveTo(const Place& target);

    Distance lineNumberOf(const Place& at) const { return at.page * lines + at.line; }
    Distance indexOf(const Place& at) const { return lineNumberOf(at) * columns + at.column; }

    /// Whether `count` elements can pass without any check.
    bool hasRoom(int64_t count) const { return count <= limit - index; }

    /// Induces DationIndexBoundSignal unless `count` elements can pass, if need be by wrapping.
    void requireRoom(int64_t count) const {
        if (!hasRoom(count) && !(cyclic && stream))
            refuseElements(count);
    }

    /// The elements before the position. A transfer adds to it directly, up to `limit`.
    int64_t index = 0;
    int64_t limit = 0;
    /// Under NOSTREAM, the index of the line's first element.
    int64_t lineStart = 0;

    // An absent dimension is 1, and an unbounded one is huge.
    int64_t pages, lines, columns;
    const bool cyclic;
    const bool stream;

private:
    [[noreturn]] void refuseElements(int64_t count) const;
    [[noreturn]] void refuse(const Place& target) const;
    void requireRank(int needed) const;
    void requireDirect() const;

    const DationInfo& info;
    /// Under NOSTREAM the index alone is ambiguous at the end of a line or page.
    int64_t page = 0, line = 0;
};

} // namespace pearlrt
