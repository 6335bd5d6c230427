// CONVERT (8.7).

#include "../kernel/scheduler.hpp"
#include "../kernel/signals.hpp"
#include "list.hpp"

namespace pearlrt {
namespace {

// A conversion never waits, so all tasks can share these. It works on a copy of the string, which
// an item may overlap.
Scratch lineMemory, fieldMemory;

class Conversion final : public ListWalker {
public:
    Conversion(const Operands& statement, bool isInput, size_t size)
        : ListWalker(statement, isInput), line(lineMemory.room(size)), length(int64_t(size)) {}

    char* const line;

private:
    void requireRoom(int64_t distance) const {
        if (distance > length - column)
            induceHere(sig::CharacterTooLongSignal,
                       "%lld characters from position %lld pass the end of `CHAR(%lld)`", (long long)distance,
                       (long long)column + 1, (long long)length);
    }

    void field(const Format& format, const Value& value) override {
        requireRoom(format.width);
        const size_t width = size_t(format.width);
        if (input) {
            scan(format, line + column, width, value);
        } else {
            char* const text = fieldMemory.room(width);
            spell(format, value, text);
            memcpy(line + column, text, width);
        }
        column += format.width;
    }

    void move(const Entry& position) override {
        if (position.op == Op::Sop)
            return store({position.operands[0].address, sizeof(int32_t)}, int32_t(column + 1));
        const int64_t operand = distanceOf(position);
        if (position.op == Op::Pos) {
            if (operand < 1 || operand > length)
                induceHere(sig::DationIndexBoundSignal, "position %lld is outside 1..%lld",
                           (long long)operand, (long long)length);
            column = operand - 1;
            return;
        }
        if (position.op != Op::X && position.op != Op::Adv)
            induceHere(sig::InvalidPositioningSignal, "a string has only `X`, `ADV`, `POS` and `SOP`");
        requireRoom(operand);
        if (operand < -column)
            induceHere(sig::DationIndexBoundSignal, "a move by %lld from position %lld leaves the string",
                       (long long)operand, (long long)column + 1);
        if (!input && position.op == Op::X && operand > 0)
            memset(line + column, ' ', size_t(operand));
        column += operand;
    }

    Place place() const override { return {0, 0, column}; }

    const int64_t length;
    int64_t column = 0;
};

/// Copies the result to `target`, if there is one, whether or not the conversion fails.
void run(Conversion& conversion, char* target, size_t length, Site site) {
    current->site = site;
    const auto keepResult = [&] {
        if (target)
            memcpy(target, conversion.line, length);
    };
    try {
        conversion.walkFormatted();
    } catch (const Signal& signal) {
        keepResult();
        if (!conversion.status.address)
            throw;
        return store(conversion.status, signal.number);
    }
    keepResult();
}

} // namespace

void convertTo(char* text, size_t length, const Item* items, size_t itemCount, const Entry* list,
               size_t entries, Site site) {
    Conversion conversion({items, itemCount, list, entries}, false, length);
    memset(conversion.line, ' ', length);
    run(conversion, text, length, site);
}

void convertFrom(const char* text, size_t length, const Item* items, size_t itemCount, const Entry* list,
                 size_t entries, Site site) {
    Conversion conversion({items, itemCount, list, entries}, true, length);
    if (length)
        memcpy(conversion.line, text, length);
    run(conversion, nullptr, 0, site);
}

} // namespace pearlrt
