// One line of a `--simulate` script, as a person types it or a spreadsheet saves it.
#pragma once

#include "../program/options.hpp"

namespace pearlrt::simulation {

/// What stands between the words of a row.
constexpr char wordSeparators[] = " \t";

/// A line without its comment, its quotes and the empty cells at either end.
class Row {
public:
    /// Ends the program if the cells cannot be told apart.
    Row(const LineReader& script, const char* line);
    Row(const Row&) = delete;
    ~Row();

    /// The cells, with one tab between two, and blanks between the words of one. A comma that is left is a
    /// part of a number.
    char* const text;

    /// Whether semicolons separate the cells, as they do where numbers have a decimal comma.
    const bool hasSemicolons;
};

} // namespace pearlrt::simulation
