#include "position.hpp"

#include "../kernel/signals.hpp"
#include "list.hpp"

namespace pearlrt {
namespace {

/// More elements than any file holds, and few enough to calculate with.
constexpr int64_t mostElements = int64_t(1) << 60;

int64_t dimension(const DationInfo& info, int fromLast, int64_t most) {
    if (fromLast >= info.rank)
        return 1;
    const int64_t given = info.dimensions[info.rank - 1 - fromLast];
    return given == 0 || given > most ? most : given;
}

Distance modulo(Distance value, Distance size) { return (value % size + size) % size; }

} // namespace

Position::Position(const DationInfo& description)
    : cyclic(description.attributes & is::Cyclic),
      stream(!(description.attributes & is::Tfu) &&
             (!(description.attributes & is::NoStream) || description.rank < 2)),
      info(description) {
    columns = dimension(info, 0, mostElements);
    lines = dimension(info, 1, mostElements / columns);
    pages = dimension(info, 2, mostElements / columns / lines);
    rewind();
}

Place Position::placeOf(Distance elementsBefore) const {
    const int64_t count = elementsBefore > INT64_MAX ? INT64_MAX : int64_t(elementsBefore);
    if (info.rank < 2 && stream)
        return {0, 0, count};
    if (info.rank < 3)
        return {0, count / columns, count % columns};
    return {count / columns / lines, count / columns % lines, count % columns};
}

Place Position::place() const {
    if (!stream)
        return {page, line, index - lineStart};
    return placeOf(cyclic && index == limit ? 0 : index);
}

void Position::moveTo(const Place& target) {
    index = int64_t(indexOf(target));
    if (stream) {
        limit = pages * lines * columns;
        return;
    }
    page = int64_t(target.page);
    line = int64_t(target.line);
    lineStart = index - int64_t(target.column);
    limit = line == lines || page == pages ? lineStart : lineStart + columns;
}

Place Position::checked(Place target) const {
    if (stream) {
        const int64_t total = pages * lines * columns;
        const Distance before = cyclic ? modulo(indexOf(target), total) : indexOf(target);
        if (before < 0 || before > total)
            refuse(target);
        return placeOf(before);
    }
    if (cyclic && info.rank == 3)
        target.page = modulo(target.page, pages);
    else if (cyclic)
        target.line = modulo(target.line, lines);
    const bool behindPages = target.page == pages, behindLines = target.line == lines;
    if (target.page < 0 || target.page > pages || target.line < 0 ||
        target.line > (behindPages ? 0 : lines) || target.column < 0 ||
        target.column > (behindPages || behindLines ? 0 : columns))
        refuse(target);
    return target;
}

Place Position::targetOf(const Entry& entry) const {
    Place target = place();
    Distance* const coordinates[] = {&target.column, &target.line, &target.page};
    const int64_t sizes[] = {columns, lines, pages};
    const auto setAbsolute = [&](int fromLast, int64_t value) {
        const char* const names[] = {"column", "line", "page"};
        if (value < 1 || value > sizes[fromLast])
            induceHere(sig::DationIndexBoundSignal, "%s %lld is outside the `DIM` of `%s`", names[fromLast],
                       (long long)value, info.name);
        *coordinates[fromLast] = value - 1;
    };
    switch (entry.op) {
    case Op::X:
        target.column += distanceOf(entry);
        break;
    case Op::Skip:
        requireRank(2);
        return {target.page, target.line + distanceOf(entry), 0};
    case Op::Page:
        requireRank(3);
        return {target.page + distanceOf(entry), 0, 0};
    case Op::Adv:
        requireRank(entry.given);
        for (int fromLast = 0; fromLast < entry.given; ++fromLast)
            *coordinates[fromLast] += entry.operands[entry.given - 1 - fromLast].value;
        break;
    case Op::Line:
        requireDirect();
        requireRank(2);
        setAbsolute(1, entry.operands[0].value);
        target.column = 0;
        break;
    default:
        requireDirect();
        requireRank(entry.given);
        for (int fromLast = 0; fromLast < entry.given; ++fromLast)
            setAbsolute(fromLast, entry.operands[entry.given - 1 - fromLast].value);
    }
    return target;
}

void Position::storeIn(const Entry& entry) const {
    requireDirect();
    requireRank(entry.given);
    const Place here = place();
    const Distance coordinates[] = {here.page, here.line, here.column};
    for (int operand = 0; operand < entry.given; ++operand) {
        const Distance number = coordinates[3 - entry.given + operand] + 1;
        if (number > INT32_MAX)
            induceHere(sig::FixedRangeSignal, "position %lld does not fit `FIXED(31)`", (long long)number);
        *static_cast<int32_t*>(entry.operands[operand].address) = int32_t(number);
    }
}

void Position::requireRank(int needed) const {
    if (info.rank < needed)
        induceHere(sig::InvalidPositioningSignal, "the position needs %d dimensions, but `%s` has %d", needed,
                   info.name, info.rank);
}

void Position::requireDirect() const {
    if (!(info.attributes & is::Direct))
        induceHere(sig::DationNotSupportedSignal,
                   "an absolute position needs `DIRECT`, but `%s` is `FORWARD`", info.name);
}

void Position::refuseElements(int64_t count) const {
    Place target = place();
    target.column += count - 1;
    refuse(target);
}

void Position::refuse(const Place& target) const {
    Text text;
    if (info.rank == 3)
        text.add("page %.0f, ", double(target.page + 1));
    if (info.rank >= 2 || target.line != 0)
        text.add("line %.0f, ", double(target.line + 1));
    induceHere(sig::DationIndexBoundSignal, "%scolumn %.0f is outside the `DIM` of `%s`", text.data(),
               double(target.column + 1), info.name);
}

} // namespace pearlrt
