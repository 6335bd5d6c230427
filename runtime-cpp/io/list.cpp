#include "list.hpp"

#include "../kernel/signals.hpp"

namespace pearlrt {
namespace {

constexpr Entry listEntry{Op::List, 0, {}};

void addFormat(Text& text, const Format& format) {
    text.add("`%s(%lld", nameOf(format.op), (long long)format.width);
    const bool hasSignificant =
        (format.op == Op::E || format.op == Op::E3) && format.significant - 1 != format.decimals;
    if (format.decimals != 0 || hasSignificant)
        text.add(",%lld", (long long)format.decimals);
    if (hasSignificant)
        text.add(",%lld", (long long)format.significant);
    text.add(")`");
}

[[noreturn, gnu::cold]] void refuseFormat(SignalNumber number, const Format& format, const Value& value) {
    if (number == sig::DationDatatypeSignal)
        induceHere(number, "the format `%s` does not suit a `%s`", nameOf(format.op), nameOf(value.kind));
    Text text;
    addFormat(text, format);
    induceHere(number, "%s has unusable parameters", text.data());
}

[[noreturn, gnu::cold]] void refuseValue(SignalNumber number, const Format& format, const Value& value) {
    Text text;
    addFormat(text, format);
    if (value.kind == Kind::Fixed)
        induceHere(number, "%lld does not fit %s", (long long)loadFixed(value), text.data());
    if (value.kind == Kind::Float)
        induceHere(number, "%g does not fit %s", loadFloat(value), text.data());
    induceHere(number, "%.6f SEC does not fit %s",
               double(loadFixed({Kind::Fixed, 63, value.address})) / second, text.data());
}

[[noreturn, gnu::cold]] void refuseField(SignalNumber number, const Format& format, const char* field,
                                         size_t length, const Value& value) {
    Text text;
    text.add("the field '");
    for (size_t index = 0; index < length && index < 32; ++index) {
        const unsigned char byte = field[index];
        text.add(byte >= ' ' && byte < 127 ? "%c" : "\\x%02X", byte);
    }
    text.add("%s' of ", length > 32 ? "..." : "");
    addFormat(text, format);
    if (number == sig::FixedRangeSignal || number == sig::FloatIsINFSignal)
        induceHere(number, "%s is too large for `%s(%zu)`", text.data(), nameOf(value.kind), value.length);
    induceHere(number, "%s is no `%s`", text.data(), nameOf(value.kind));
}

} // namespace

void refuseEmptySlice() { induceHere(sig::BadArraySegmentSignal, "the slice is empty"); }

void ListWalker::spell(const Format& format, const Value& value, char* text) {
    if (const SignalNumber failure = formatField(format, value, text))
        refuseValue(failure, format, value);
}

void ListWalker::scan(const Format& format, const char* text, size_t length, const Value& value) {
    if (const SignalNumber failure = scanField(format, text, length, value))
        refuseField(failure, format, text, length, value);
}

void ListWalker::beginGroup(int64_t factor, size_t entries) {
    if (factor < 0)
        induceHere(sig::DationFormatRepetitionValue, "the factor is %lld", (long long)factor);
    if (factor == 0 || entries == 0) {
        next += entries;
        return;
    }
    if (depth == deepestNesting)
        induceHere(sig::DationFormatRepetitionOverflow, "factors nest more than %d deep", deepestNesting);
    if (!reachesFormat(next, next + entries))
        return repeatPositions(factor, next + entries);
    repetitions[depth++] = {next, next + entries, factor};
}

bool ListWalker::reachesFormat(size_t begin, size_t end) const {
    for (const Entry* entry = operands.list + begin; entry != operands.list + end; ++entry) {
        if (entry->op <= Op::List)
            return true;
        if (entry->op == Op::Group && entry->operands[0].value == 0)
            entry += entry->operands[1].value;
    }
    return false;
}

/// Carries out a group without formats. Once a pass ends where the one before it did, all further ones
/// would do the same again, and only hold up more urgent tasks.
void ListWalker::repeatPositions(int64_t factor, size_t end) {
    // So few are quicker done than compared.
    constexpr int64_t fewPasses = 4;
    const size_t begin = next;
    Place before{};
    ++depth;
    for (int64_t pass = 0; pass < factor; ++pass) {
        for (next = begin; next != end;)
            carryOut(operands.list[next++]);
        if (factor - pass <= fewPasses)
            continue;
        const Place after = place();
        if (pass > 0 && after.page == before.page && after.line == before.line &&
            after.column == before.column)
            break;
        before = after;
    }
    --depth;
}

/// `entry` is no format.
inline void ListWalker::carryOut(const Entry& entry) {
    if (entry.op == Op::Group)
        beginGroup(entry.operands[0].value, size_t(entry.operands[1].value));
    else if (entry.op == Op::Rst)
        store(status = {entry.operands[0].address, size_t(entry.operands[1].value)}, 0);
    else
        move(entry);
}

/// Carries out positions up to the next format; null at the end of the list.
const Entry* ListWalker::nextFormat() {
    for (;;) {
        while (depth && next == repetitions[depth - 1].end) {
            if (--repetitions[depth - 1].left > 0)
                next = repetitions[depth - 1].begin;
            else
                --depth;
        }
        if (next == operands.entries)
            return nullptr;
        const Entry& entry = operands.list[next++];
        if (entry.op <= Op::List)
            return &entry;
        carryOut(entry);
    }
}

const Entry& ListWalker::formatForItem() {
    if (depth == 0 && next < operands.entries && operands.list[next].op <= Op::List)
        return operands.list[next++];
    if (operands.entries == 0)
        return listEntry;
    for (bool wholePass = next == 0;; wholePass = true, next = 0) {
        if (const Entry* format = nextFormat())
            return *format;
        if (wholePass)
            induceHere(sig::DationFormatRepetitionValue, "the list has no format for the item");
    }
}

inline void ListWalker::pair(const Value& value) {
    Format format;
    if (const SignalNumber failure = resolveFormat(formatForItem(), value, input, format))
        refuseFormat(failure, format, value);
    field(format, value);
}

void ListWalker::visit(const Type& type, char* address, size_t count) {
    for (; count; --count, address += type.size) {
        if (type.kind != Kind::Struct) {
            pair({type.kind, type.length, address});
            continue;
        }
        for (const Component* part = type.components; part != type.components + type.length; ++part)
            visit(*part->type, address + part->offset, part->count);
    }
}

void ListWalker::walkFormatted() {
    for (const Item* item = operands.items; item != operands.items + operands.itemCount; ++item) {
        char* const address = static_cast<char*>(const_cast<void*>(item->address));
        if (item->type->kind == Kind::String) {
            pair({Kind::Char, size_t(item->count), address});
        } else if (item->count < 1) {
            formatForItem();
            refuseEmptySlice();
        } else if (item->count == 1 && item->type->kind != Kind::Struct) {
            pair({item->type->kind, item->type->length, address});
        } else {
            visit(*item->type, address, size_t(item->count));
        }
    }
    depth = 0;
    nextFormat();
}

} // namespace pearlrt
