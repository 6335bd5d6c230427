// Which format suits which value, and with what parameters.

#include "formats.hpp"

namespace pearlrt {
namespace {

Format listFormat(const Value& value) {
    const int64_t length = int64_t(value.length);
    switch (value.kind) {
    case Kind::Fixed:
        return {Op::F, length * 100 / 332 + 2, 0, 1};
    case Kind::Float:
        return length <= 23 ? Format{Op::E, 9, 2, 3} : Format{Op::E, 18, 11, 12};
    case Kind::Bit:
        return {Op::B1, length, 0, 1};
    case Kind::Clock:
        return {Op::T, 8, 0, 1};
    case Kind::Duration:
        return {Op::D, 20, 0, 1};
    default:
        return {Op::A, length, 0, 1};
    }
}

} // namespace

const char* nameOf(Op op) {
    const char* const names[] = {"F", "E", "E3", "A", "B", "B2", "B3", "B4", "T", "D", "LIST"};
    return names[int(op)];
}

const char* nameOf(Kind kind) {
    const char* const names[] = {"FIXED", "FLOAT", "BIT", "CHAR", "CLOCK", "DURATION"};
    return names[int(kind)];
}

SignalNumber resolveFormat(const Entry& entry, const Value& value, bool forInput, Format& format) {
    if (entry.op == Op::List) {
        format = listFormat(value);
        return 0;
    }
    const int64_t width = entry.given > 0 ? entry.operands[0].value : 1;
    const int64_t decimals = entry.given > 1 ? entry.operands[1].value : 0;
    const bool usable = width >= 1 && width <= widestField && decimals >= 0 && decimals <= widestField;
    format = {entry.op, width, decimals,
              entry.given > 2 ? entry.operands[2].value
              : usable        ? decimals + 1
                              : 0};
    const bool isNumber = value.kind == Kind::Fixed || value.kind == Kind::Float;
    const auto verdict = [usable](bool suits, bool valid, SignalNumber badFormat) {
        return !suits ? sig::DationDatatypeSignal : usable && valid ? 0 : badFormat;
    };
    switch (entry.op) {
    case Op::F:
        return verdict(isNumber, decimals < width, sig::FixedFormatSignal);
    case Op::E:
    case Op::E3:
        return verdict(isNumber, format.significant > decimals && format.significant <= widestField,
                       sig::ExpFormatSignal);
    case Op::A:
        if (entry.given == 0)
            format.width = int64_t(value.length);
        return verdict(value.kind == Kind::Char, true, sig::CharacterFormatSignal);
    case Op::T:
        return verdict(value.kind == Kind::Clock, true, sig::ClockFormatSignal);
    case Op::D:
        return verdict(value.kind == Kind::Duration, forInput ? width >= 4 : usable && width > decimals + 4,
                       sig::DurationFormatSignal);
    default:
        if (entry.given == 0)
            format.width = (int64_t(value.length) + bitsPerDigit(entry.op) - 1) / bitsPerDigit(entry.op);
        return verdict(value.kind == Kind::Bit, true, sig::BitFormatSignal);
    }
}

} // namespace pearlrt
