// The walk through the items and the list of a statement (8.6), shared by all statements.
#pragma once

#include "../kernel/output.hpp"
#include "formats.hpp"
#include "packing.hpp"
#include "position.hpp"

namespace pearlrt {

/// Memory for one field or value at a time. It only grows.
class Scratch {
public:
    /// Has room for `size` bytes and one more.
    char* room(size_t size) {
        if (PEARL_UNLIKELY(size >= capacity))
            memory = resize(memory, capacity = size + 256);
        return memory;
    }

private:
    char* memory = nullptr;
    size_t capacity = 0;
};

struct Operands {
    const Item* items;
    size_t itemCount;
    const Entry* list;
    size_t entries;
};

/// A subclass says what a position and a field mean on its medium.
class ListWalker {
public:
    ListWalker(const Operands& statement, bool isInput) : operands(statement), input(isInput) {}

    /// Pairs the items with the formats, and carries out the positions on the way.
    void walkFormatted();

    /// Carries out a list without formats.
    void walkPositions() { nextFormat(); }

    /// The variable of the last RST that the list has reached.
    Status status = nullptr;

protected:
    ~ListWalker() = default;

    virtual void move(const Entry& position) = 0;
    virtual void field(const Format& format, const Value& value) = 0;
    virtual Place place() const = 0;

    // These two induce the signal for a bad value.
    static void spell(const Format& format, const Value& value, char* text);
    static void scan(const Format& format, const char* text, size_t length, const Value& value);

    const Operands operands;
    const bool input;

private:
    static constexpr int deepestNesting = 64;

    struct Repetition {
        size_t begin, end;
        int64_t left;
    };

    const Entry* nextFormat();
    void beginGroup(int64_t factor, size_t entries);
    bool reachesFormat(size_t begin, size_t end) const;
    void repeatPositions(int64_t factor, size_t end);
    void carryOut(const Entry& entry);
    const Entry& formatForItem();
    void visit(const Type& type, char* address, size_t count);
    void pair(const Value& value);

    size_t next = 0;
    int depth = 0;
    Repetition repetitions[deepestNesting];
};

/// The operand of X, SKIP and PAGE.
inline int64_t distanceOf(const Entry& entry) { return entry.given ? entry.operands[0].value : 1; }

[[noreturn]] void refuseEmptySlice();

} // namespace pearlrt
