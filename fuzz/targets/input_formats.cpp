// No field may make an input format read or write out of bounds, or overflow.
#include "../../runtime-cpp/io/formats.hpp"

#include <stdlib.h>
#include <string.h>

using namespace pearlrt;

/// Four bytes choose the format and the variable; the rest is the field.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    if (size < 4)
        return 0;
    const Kind kind = Kind(bytes[0] % (int(Kind::Duration) + 1));
    const uint32_t length =
        kind == Kind::Float ? (bytes[1] & 1 ? 23 : 52) : bytes[1] % 64 + (kind != Kind::Fixed);
    const size_t room = kind == Kind::Char                    ? length
                        : kind == Kind::Fixed                 ? bytesForBits(length + 1)
                        : kind == Kind::Bit                   ? bytesForBits(length)
                        : length == 23 && kind == Kind::Float ? 4
                                                              : 8;
    const Value value{kind, length, malloc(room)};
    const Entry entry{Op(bytes[2] % (int(Op::List) + 1)), 2, {int64_t(size - 3), int64_t(bytes[3])}};
    Format format;
    if (resolveFormat(entry, value, true, format) == 0) {
        const size_t given = size - 4 < size_t(format.width) ? size - 4 : size_t(format.width);
        scanField(format, reinterpret_cast<const char*>(bytes + 4), given, value);
    }
    free(value.address);
    return 0;
}
