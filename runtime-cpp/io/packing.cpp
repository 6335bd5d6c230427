#include "packing.hpp"

#include "../kernel/signals.hpp"
#include "formats.hpp"

#include <string.h>

namespace pearlrt {
namespace {

void unpackChecked(const Type& type, char* packed, char* variable) {
    if (type.kind == Kind::Bit) {
        const uint64_t bits = loadBits({Kind::Bit, type.length, packed}) >> (64 - type.length);
        const uint64_t aligned = bits << (8 * type.size - type.length);
        memcpy(variable, &aligned, type.size);
        return;
    }
    const bool isClock = type.kind == Kind::Clock;
    const long long value = loadFixed({Kind::Fixed, isClock ? 63 : type.length, packed});
    if (isClock && (value < 0 || value >= day))
        induceHere(sig::ClockValueSignal, "%lld microseconds are no time of day", value);
    if (!isClock && value >> type.length != value >> 63)
        induceHere(sig::FixedRangeSignal, "%lld lies outside FIXED(%u)", value, type.length);
    memcpy(variable, packed, type.size);
}

} // namespace

size_t packedSize(const Type& type) {
    if (type.kind != Kind::Struct)
        return type.size;
    size_t size = 0;
    for (const Component* part = type.components; part != type.components + type.length; ++part)
        size += packedSize(*part->type) * part->count;
    return size;
}

bool takesAnyBytes(const Type& type) {
    if (type.kind == Kind::Fixed || type.kind == Kind::Bit)
        return type.length + (type.kind == Kind::Fixed) == 8 * type.size;
    for (size_t index = 0; type.kind == Kind::Struct && index < type.length; ++index)
        if (!takesAnyBytes(*type.components[index].type))
            return false;
    return type.kind != Kind::Clock;
}

char* repack(const Type& type, char* values, size_t count, char* packed, bool unpacks) {
    if (type.kind != Kind::Struct) {
        const size_t size = count * type.size;
        if (unpacks && !takesAnyBytes(type)) {
            for (size_t offset = 0; offset < size; offset += type.size)
                unpackChecked(type, packed + offset, values + offset);
        } else if (count) {
            memcpy(unpacks ? values : packed, unpacks ? packed : values, size);
        }
        return packed + size;
    }
    for (; count; --count, values += type.size)
        for (const Component* part = type.components; part != type.components + type.length; ++part)
            packed = repack(*part->type, values + part->offset, part->count, packed, unpacks);
    return packed;
}

bool isStoredAlike(const Type& a, const Type& b) {
    if (a.kind != b.kind || a.size != b.size || (a.kind == Kind::Struct && a.length != b.length))
        return false;
    for (size_t index = 0; a.kind == Kind::Struct && index < a.length; ++index) {
        const Component &first = a.components[index], &second = b.components[index];
        if (first.count != second.count || !isStoredAlike(*first.type, *second.type))
            return false;
    }
    return true;
}

void widen(const Type& from, char* value, const Type& to, char* result) {
    const Value source{from.kind, from.length, value};
    if (to.kind == Kind::Char) {
        memcpy(result, value, from.size);
        memset(result + from.size, ' ', to.size - from.size);
    } else if (to.kind == Kind::Float) {
        const double wide = from.kind == Kind::Fixed ? double(loadFixed(source)) : loadFloat(source);
        const float narrow = float(wide);
        memcpy(result, to.size == 4 ? static_cast<const void*>(&narrow) : &wide, to.size);
    } else {
        const uint64_t bytes =
            to.kind == Kind::Bit ? loadBits(source) >> (64 - 8 * to.size) : loadFixed(source);
        memcpy(result, &bytes, to.size);
    }
}

} // namespace pearlrt
