// Values as files and devices have them: without padding, and in the dation's own type (8.5).
#pragma once

#include <pearl/io.hpp>

namespace pearlrt {

size_t packedSize(const Type& type);

/// Whether every pattern of bytes is a value of this type, so that input needs no look at them.
bool takesAnyBytes(const Type& type);

/// Copies `count` values to `packed`, or back from it, and returns the end of the packed bytes. Bytes that
/// are no value of their type induce a signal: generated code relies on every variable being in its range.
char* repack(const Type& type, char* values, size_t count, char* packed, bool unpacks);

/// Whether the two have the same bytes in a file, part for part.
bool isStoredAlike(const Type& a, const Type& b);

/// Converts one simple value as an assignment does. `to` is of the same kind and no narrower, or a FLOAT.
void widen(const Type& from, char* value, const Type& to, char* result);

} // namespace pearlrt
