// Input and output (chapter 8). Each statement is one call, made after all its operands are evaluated.
//
//     // PUT 'n =', n TO out BY A, 2 (F(6), X), SKIP;
//     const Item items[] = {{"n =", &charType<3>, 1}, {&n, &fixedType<31>, 1}};
//     static constexpr Entry list[] = {{Op::A, 0, {}},  {Op::Group, 2, {2, 2}}, {Op::F, 1, {6}},
//                                      {Op::X, 0, {}}, {Op::Skip, 0, {}}};
//     put(out, items, 2, list, 5, "a.prl:7");
#pragma once

#include "base.hpp"

namespace pearlrt {

struct Component;
struct DationState;

/// A user dation: `Dation d;` at namespace scope, described by a `DationInfo`.
struct Dation {
    DationState* state;
};

enum class Kind : uint8_t { Fixed, Float, Bit, Char, Clock, Duration, Struct, String };

/// The type of an item, or of the elements of an array.
struct Type {
    Kind kind;
    /// The precision, the number of bits or characters, or the number of components.
    uint32_t length;
    /// Bytes in memory, with padding.
    size_t size;
    const Component* components;
};

/// A component of a structure; an array has a `count` above 1.
struct Component {
    const Type* type;
    size_t offset;
    size_t count;
};

constexpr size_t bytesForBits(uint32_t bits) { return bits <= 8 ? 1 : bits <= 16 ? 2 : bits <= 32 ? 4 : 8; }

template <uint32_t precision>
inline constexpr Type fixedType{Kind::Fixed, precision, bytesForBits(precision + 1), nullptr};
template <uint32_t precision>
inline constexpr Type floatType{Kind::Float, precision, precision <= 23 ? 4 : 8, nullptr};
template <uint32_t length>
inline constexpr Type bitType{Kind::Bit, length, bytesForBits(length), nullptr};
template <uint32_t length>
inline constexpr Type charType{Kind::Char, length, length, nullptr};
inline constexpr Type clockType{Kind::Clock, 0, 8, nullptr};
inline constexpr Type durationType{Kind::Duration, 0, 8, nullptr};

/// One string whose length, possibly 0, is the `count` of its item.
inline constexpr Type stringType{Kind::String, 1, 1, nullptr};

/// `count` consecutive values: 1 for a scalar or structure, below 1 for an empty slice.
/// Input statements write through `address`.
struct Item {
    const void* address;
    const Type* type;
    int64_t count;
};

/// Keeps the present values of an item for the length of a statement.
class ItemCopy {
public:
    ItemCopy(const Item& original);
    ItemCopy(const ItemCopy&) = delete;
    ~ItemCopy();

    Item item;

private:
    struct Owner;
    Owner* owner;
    void* room[4];
};

/// What an entry of a format or position list does. Operands stand in the order of the source.
enum class Op : uint8_t {
    F,
    E,
    E3,
    A,
    B1,
    B2,
    B3,
    B4,
    T,
    D,
    List,
    /// Operands: the factor, and how many of the following entries, at any depth, it repeats.
    Group,
    /// Operands: the address of the variable, and its size in bytes.
    Rst,
    Eof,
    X,
    Skip,
    Page,
    Col,
    Line,
    Pos,
    Adv,
    /// Operands: the addresses of FIXED(31) variables.
    Sop,
};

/// A number, or the address of a variable.
union Operand {
    int64_t value;
    void* address;

    constexpr Operand(int64_t number = 0) : value(number) {}
    template <class Variable>
    constexpr Operand(Variable* variable) : address(variable) {}
};

struct Entry {
    Op op;
    /// How many operands the source gives; the runtime supplies the defaults.
    uint8_t given;
    Operand operands[3];
};

/// The arguments of OPEN and CLOSE, to be joined by `|`.
namespace by {
enum : unsigned { Old = 1, New = 2, Any = 4, Can = 8, Prm = 16, Idf = 32 };
}

/// `name` and `length` count only with `by::Idf`.
void open(Dation& dation, unsigned arguments, const char* name, size_t length, Status status, Site site);
void close(Dation& dation, unsigned arguments, Status status, Site site);

// A statement without items or without BY passes `nullptr, 0`.

void put(Dation& dation, const Item* items, size_t itemCount, const Entry* list, size_t entries, Site site);
void get(Dation& dation, const Item* items, size_t itemCount, const Entry* list, size_t entries, Site site);

/// On a typed dation WRITE converts the parts of an item to the element type.
void write(Dation& dation, const Item* items, size_t itemCount, const Entry* list, size_t entries, Site site);
void read(Dation& dation, const Item* items, size_t itemCount, const Entry* list, size_t entries, Site site);

/// The fast form of WRITE and READ: no BY, and one simple value, of the dation's type if that has one.
/// READ does not look at the bytes, so the type must take any.
void writeValue(Dation& dation, const void* value, size_t size, Site site);
void readValue(Dation& dation, void* variable, size_t size, Site site);

/// `item` may be null. A scalar that is sent already has the dation's type, unless that is ALL.
void send(Dation& dation, const Item* item, Status status, Site site);
void take(Dation& dation, const Item* item, Status status, Site site);

/// An item may overlap the string.
void convertTo(char* text, size_t length, const Item* items, size_t itemCount, const Entry* list,
               size_t entries, Site site);
void convertFrom(const char* text, size_t length, const Item* items, size_t itemCount, const Entry* list,
                 size_t entries, Site site);

} // namespace pearlrt
