// The command line of a built program, and `.pearlrc` (9.6).
#pragma once

#include "../kernel/clock.hpp"

#include <stdio.h>

namespace pearlrt {

/// The options that do not take effect at once.
struct Options {
    bool realtime = false;
    const char* script = nullptr;
    const char* record = nullptr;
    const char* trace = nullptr;
};

/// Ends the program if the command line is wrong or asks for help.
Options parseOptions(char** arguments);

/// Applies `.pearlrc`, once the tasks exist.
void readSettings();

/// The path after `GpioChip` in `.pearlrc`, or null.
const char* namedGpioChip();

/// Takes a duration such as `90`, `1.5s`, `2h30min`, `1 HRS 30 MIN` or `0:01:30` from the start of `text`.
bool takeDuration(const char*& text, Duration& duration);

/// The lines of a text file, without blanks at either end, empty lines and comments.
class LineReader {
public:
    /// Check `isOpen`; errno tells why not.
    explicit LineReader(const char* filePath) : path(filePath), file(fopen(filePath, "re")) {}
    LineReader(const LineReader&) = delete;
    ~LineReader();

    bool isOpen() const { return file; }

    /// Null at the end. Ends the program with `exitStatus` if the file cannot be read.
    const char* next(int exitStatus);

    /// Ends the program with a message that names the current line.
    [[noreturn, gnu::format(printf, 3, 4)]] void refuse(int exitStatus, const char* format, ...) const;

private:
    const char* const path;
    FILE* const file;
    char* line = nullptr;
    size_t capacity = 0;
    size_t number = 0;
};

inline bool isDigit(char byte) { return byte >= '0' && byte <= '9'; }

inline const char* skipBlanks(const char* text) {
    while (*text == ' ' || *text == '\t')
        ++text;
    return text;
}

} // namespace pearlrt
