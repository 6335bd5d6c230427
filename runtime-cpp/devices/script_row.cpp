#include "script_row.hpp"

#include "../kernel/events.hpp"
#include "../kernel/output.hpp"

#include <stdlib.h>
#include <string.h>

namespace pearlrt::simulation {
namespace {

bool hasSemicolonOutsideQuotes(const char* line) {
    for (bool isQuoted = false; *line && *line != '!'; ++line) {
        isQuoted ^= *line == '"';
        if (*line == ';' && !isQuoted)
            return true;
    }
    return false;
}

} // namespace

Row::Row(const LineReader& script, const char* line)
    : text(resize<char>(nullptr, strlen(line) + 1)), hasSemicolons(hasSemicolonOutsideQuotes(line)) {
    char* end = text;
    bool isQuoted = false, isFirstWord = true, hasBareComma = false;
    // These describe what has been passed over since the last byte of a word.
    char gap = '\0';
    int cellEnds = 0;
    const char* at = line;
    for (; *at && *at != '!'; ++at) {
        // A comma between digits is no separator if something else ends the cell, or if it is in the time.
        const bool isProtected = isQuoted || hasSemicolons;
        const bool isInNumber =
            *at == ',' && (isProtected || isFirstWord) && at != line && isDigit(at[-1]) && isDigit(at[1]);
        const bool endsCell = !isQuoted && !isInNumber && (*at == ';' || *at == ',');
        if (*at == '"') {
            isQuoted = !isQuoted;
        } else if (isInNumber || !strchr(" \t,;", *at)) {
            if (end != text && cellEnds > 1)
                script.refuse(status::WrongCall, "the cell before `%s` is empty", at);
            if (end != text && gap)
                *end++ = gap;
            *end++ = *at;
            hasBareComma |= isInNumber && !isProtected;
            gap = '\0';
            cellEnds = 0;
        } else {
            if (endsCell && isFirstWord && hasBareComma)
                script.refuse(
                    status::WrongCall,
                    "`%.*s` may be one time or two cells; write a decimal point, or put it in quotes",
                    int(end - text), text);
            isFirstWord = end == text;
            cellEnds += endsCell;
            gap = endsCell || *at == '\t' || gap == '\t' ? '\t' : ' ';
        }
    }
    *end = '\0';
    if (isQuoted && !*at)
        script.refuse(status::WrongCall, "a `\"` is not closed; a cell cannot have several lines");
}

Row::~Row() { free(text); }

} // namespace pearlrt::simulation
