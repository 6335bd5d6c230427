// Lines of text in a source. CR LF counts as LF.
#pragma once

#include "channel.hpp"

namespace pearlrt {

/// How many of the first `most` bytes come before any byte up to CR, LF among them. It looks at eight at a
/// time, so eight more must be readable.
inline size_t lengthInLine(const char* text, size_t most) {
    constexpr uint64_t ones = UINT64_MAX / 255;
    for (size_t length = 0; length < most; length += 8) {
        uint64_t word;
        memcpy(&word, text + length, 8);
        if (const uint64_t low = (word - ones * ('\r' + 1)) & ~word & ones * 0x80) {
            length += size_t(__builtin_ctzll(low)) / 8;
            return length < most ? length : most;
        }
    }
    return most;
}

/// Consumes at most `most` bytes, and stops before the end of the line or of the input. Copies
/// them unless `copy` is null, and returns their number.
inline size_t takeFromLine(Source& source, char* copy, size_t most) {
    size_t count = 0;
    while (count < most && source.ensure(1)) {
        const char* const first = source.cursor;
        const char* const last = most - count < source.available() ? first + (most - count) : source.end;
        const char* next = first;
        while (next != last && *next != '\n' && *next != '\r')
            ++next;
        if (next == first) {
            if (*first == '\n' || (source.ensure(2) && source.cursor[1] == '\n'))
                break;
            if (source.available() == 0)
                continue;
        }
        const size_t run = next == first ? 1 : size_t(next - first);
        if (copy)
            memcpy(copy + count, source.cursor, run);
        source.cursor += run;
        count += run;
    }
    return count;
}

/// What `skipLine` has passed.
struct SkippedLine {
    /// LF, a form feed, or 0 if the input ended first.
    char ending = 0;
    bool anyByte = false;
    bool onlyBlanks = true;
};

/// Consumes through the next LF or, if `orFormFeed`, form feed.
inline SkippedLine skipLine(Source& source, bool orFormFeed) {
    SkippedLine line;
    while (source.ensure(1)) {
        line.anyByte = true;
        for (const char* next = source.cursor; next != source.end;) {
            const char byte = *next++;
            if (byte == '\n' || (orFormFeed && byte == '\f')) {
                source.cursor = next;
                line.ending = byte;
                return line;
            }
            line.onlyBlanks = line.onlyBlanks && (byte == ' ' || byte == '\t' || byte == '\r');
        }
        source.cursor = source.end;
    }
    return line;
}

} // namespace pearlrt
