// The operations on FIXED and CHAR that are too long to be inline.
#include "pearl/signals.hpp"
#include "pearl/values.hpp"

#include <inttypes.h>
#include <string.h>

namespace pearlrt {

int64_t power(int64_t base, int64_t exponent, int precision, Site site) {
    if (exponent < 0 && base == 0)
        fail::divideByZero(1, site);
    if (exponent < 0 && base != 1 && base != -1)
        return 0;
    int64_t result = 1, factor = base;
    bool overflows = false;
    for (uint64_t bits = exponent < 0 ? exponent & 1 : exponent; bits != 0 && !overflows; bits >>= 1) {
        overflows = (bits & 1) && __builtin_mul_overflow(result, factor, &result);
        overflows |= bits > 1 && __builtin_mul_overflow(factor, factor, &factor);
    }
    if (overflows || result >> precision != result >> 63)
        induce(sig::FixedRangeSignal, site, "%" PRId64 " ** %" PRId64 " lies outside FIXED(%d)", base,
               exponent, precision);
    return result;
}

static void checkRoom(int64_t length, int64_t room, Site site) {
    if (length > room)
        induce(sig::CharacterTooLongSignal, site, "%" PRId64 " characters do not fit into %" PRId64, length,
               room);
}

void assign(CharView target, CharView source, Site site) {
    checkRoom(source.length, target.length, site);
    char* data = const_cast<char*>(target.data);
    memmove(data, source.data, source.length);
    memset(data + source.length, ' ', target.length - source.length);
}

CharView join(char* buffer, CharView left, CharView right, Site site) {
    checkRoom(left.length + right.length, longestString, site);
    memmove(buffer, left.data, left.length);
    memcpy(buffer + left.length, right.data, right.length);
    return {buffer, left.length + right.length};
}

int compare(CharView a, CharView b) {
    const int64_t common = a.length < b.length ? a.length : b.length;
    int64_t at = 0;
    while (at + 8 <= common && memcmp(a.data + at, b.data + at, 8) == 0)
        at += 8;
    for (; at < a.length || at < b.length; ++at) {
        const int8_t x = at < a.length ? a.data[at] : ' ', y = at < b.length ? b.data[at] : ' ';
        if (x != y)
            return x - y;
    }
    return 0;
}

RefChar& changeable(RefChar& reference, Site site) {
    if (reference.isInv)
        induce(sig::CharIsINVSignal, site);
    return reference;
}

void store(RefChar& reference, CharView source, Site site) {
    checkRoom(source.length, changeable(reference, site).capacity, site);
    memmove(reference.data, source.data, source.length);
    reference.length = source.length;
}

} // namespace pearlrt
