#include "script.hpp"

#include "../io/list.hpp"
#include "../kernel/events.hpp"
#include "script_row.hpp"

#include <errno.h>
#include <strings.h>

namespace pearlrt::simulation {
namespace {

bool isNamed(const Device& device, const char* name, size_t length) {
    return strncmp(device.name(), name, length) == 0 && !device.name()[length];
}

/// The point or comma of a number such as `1,500`, which may mean one and a half or fifteen hundred; else 0.
char thousandsMark(const char* number) {
    number += *number == '-' || *number == '+';
    const size_t whole = strspn(number, "0123456789");
    const char mark = number[whole];
    const bool isOpen = whole >= 1 && whole <= 3 && *number != '0' && (mark == '.' || mark == ',') &&
                        strspn(number + whole + 1, "0123456789") == 3;
    return isOpen ? mark : '\0';
}

/// Reads an integer, or bits as a PEARL literal or as bare binary digits.
bool parseValue(const char* word, size_t length, const Value& value) {
    if (value.kind == Kind::Fixed) {
        // A column that is formatted with decimals gives a whole number as `215.0` or `215,00`.
        const size_t whole = strcspn(word, "., \t");
        const bool isWhole = whole == length || (whole + 1 + strspn(word + whole + 1, "0") == length &&
                                                 whole > 0 && !thousandsMark(word));
        return isWhole && scanField({Op::F, 0, 0, 0}, word, whole, value) == 0;
    }
    if (*word != '\'')
        return length == value.length && scanField({Op::B1, 0, 0, 0}, word, length, value) == 0;
    const bool hasBase = word[length - 1] >= '1' && word[length - 1] <= '4';
    const Op op = hasBase ? Op(int(Op::B1) + word[--length] - '1') : Op::B1;
    return length >= 3 && strncmp(word + length - 2, "'B", 2) == 0 &&
           scanField({op, 0, 0, 0}, word + 1, length - 3, value) == 0;
}

/// Returns the rest of the row.
const char* parseValues(const LineReader& script, const char* rest, Event& event) {
    const HardwareDation& dation = *event.dation;
    if (dation.role == HardwareDation::Role::Output)
        script.refuse(status::WrongCall, "`%s` is an output; a script gives only inputs and interrupts",
                      dation.name());
    int index = 0;
    forEachValue(dation.type, event.data, [&](const Value& value) {
        rest = skipBlanks(rest);
        const size_t length = strcspn(rest, wordSeparators);
        // The data bytes of a message may be left out.
        const bool optional = dation.role == HardwareDation::Role::Messages && index++ >= 3;
        if (length == 0 && !optional)
            script.refuse(status::WrongCall, "a `%s(%zu)` for `%s` is missing", nameOf(value.kind),
                          value.length, dation.name());
        if (length != 0 && !parseValue(rest, length, value))
            script.refuse(status::WrongCall, "`%s` needs a `%s(%zu)`, but got `%.*s`; %s", dation.name(),
                          nameOf(value.kind), value.length, int(length), rest,
                          value.kind == Kind::Fixed
                              ? "write a whole number in that range, as digits alone"
                              : "write a literal or every binary digit, in a spreadsheet as text");
        rest += length;
    });
    return rest;
}

void findDevice(const LineReader& script, const char* name, int length, Event& event) {
    Text known;
    for (Device& device : Device::all()) {
        HardwareDation* const dation = dynamic_cast<HardwareDation*>(&device);
        InterruptSource* const interrupt = dynamic_cast<InterruptSource*>(&device);
        if (!dation && !interrupt)
            continue;
        if (interrupt || dation->role != HardwareDation::Role::Output)
            known.add("%s`%s`", known.size() ? ", " : "", device.name());
        if (!isNamed(device, name, size_t(length)))
            continue;
        if (event.dation || event.interrupt)
            script.refuse(status::WrongCall, "several modules have an element `%s`; rename one",
                          device.name());
        event.dation = dation;
        event.interrupt = interrupt;
    }
    if (!event.dation && !event.interrupt)
        script.refuse(status::WrongCall,
                      "the `SYSTEM` part has no hardware input or interrupt `%.*s`; it has %s", length, name,
                      known.size() ? known.data() : "none");
}

/// Takes the time at the start of the row, and returns what follows it.
const char* parseTime(const LineReader& script, const char* line, Row& row, Time& time) {
    const size_t length = strcspn(row.text, wordSeparators);
    if (const char mark = thousandsMark(row.text); mark == ',' || (mark == '.' && row.hasSemicolons))
        script.refuse(status::WrongCall,
                      "the `%c` in the time `%.*s` may mark decimals or thousands; write more or fewer than "
                      "three decimals, and no mark for thousands",
                      mark, int(length), row.text);
    if (char* const comma = static_cast<char*>(memchr(row.text, ',', length)))
        *comma = '.';
    const char* rest = row.text;
    if (!takeDuration(rest, time) || skipBlanks(rest) == rest)
        script.refuse(status::WrongCall,
                      "`%s` does not begin with a time and a name, as in `1.5s button`; a comment or a title "
                      "begins with `!`",
                      line);
    return skipBlanks(rest);
}

Event parseRow(const LineReader& script, const char* line, Row& row) {
    Event event = {};
    const char* rest = parseTime(script, line, row, event.time);
    const size_t length = strcspn(rest, wordSeparators);
    findDevice(script, rest, int(length), event);
    rest = skipBlanks(event.dation ? parseValues(script, rest + length, event) : rest + length);
    if (*rest)
        script.refuse(
            status::WrongCall,
            "`%s` is more than the line needs; values are whole numbers, and a comment begins with `!`",
            rest);
    return event;
}

/// Whether `test` holds for the start and length of some word in `text`. Each of `separators` ends a word.
template <class Test>
bool anyWord(const char* text, const char* separators, const Test& test) {
    for (size_t length; *(text += strspn(text, separators)); text += length)
        if (test(text, length = strcspn(text, separators)))
            return true;
    return false;
}

bool beginsWith(const char* text, const char* start) { return strncasecmp(text, start, strlen(start)) == 0; }

/// Whether the row names the columns. A mistyped event must not pass for that, so nothing in it may look like
/// a time, a value or the name of an element. As an interrupt has just two cells to go wrong, a header needs
/// a third one, or must call its first column the time.
bool isHeader(const Row& row) {
    int cells = 0;
    const auto isData = [&cells](const char* cell, size_t) {
        ++cells;
        return isDigit(*cell) || strchr("+-.'", *cell);
    };
    const auto isElement = [](const char* word, size_t length) {
        for (const Device& device : Device::all())
            if (isNamed(device, word, length))
                return true;
        return false;
    };
    return !anyWord(row.text, "\t", isData) && !anyWord(row.text, wordSeparators, isElement) &&
           (cells >= 3 || beginsWith(row.text, "time") || beginsWith(row.text, "zeit"));
}

/// Whether the first cell of a header, such as `time (ms)`, has a unit of time other than the second.
bool namesOtherUnit(const Row& header) {
    Text cell;
    cell.add("%.*s", int(strcspn(header.text, "\t")), header.text);
    return anyWord(cell.data(), " ()[]/_", [](const char* word, size_t length) {
        static const char* const starts[] = {"micro", "mikro", "µs",     "usec", "milli", "msec",
                                             "min",   "hour",  "stunde", "day",  "tage"};
        for (const char* start : starts)
            if (beginsWith(word, start))
                return true;
        Text one;
        one.add("1%.*s", int(length), word);
        Duration unit;
        const char* rest = one.data();
        return takeDuration(rest, unit) && !*rest && unit != second;
    });
}

/// Refuses a time that has no unit, and so would count as seconds.
void requireUnit(const LineReader& script, const Row& row) {
    const size_t length = strspn(row.text, "0123456789.");
    if (row.text[length] == '\t')
        script.refuse(
            status::WrongCall,
            "the time `%.*s` would count as seconds, but the header names another unit; give seconds "
            "and change the header, or write the unit in each cell, as in `500ms`",
            int(length), row.text);
}

} // namespace

Script readScript(const char* path) {
    LineReader reader(path);
    if (!reader.isOpen())
        fail(status::WrongCall, "cannot read `%s`: %s", path, strerror(errno));
    Script script = {};
    bool hasHeader = false, hasOtherUnit = false;
    for (size_t capacity = 0; const char* line = reader.next(status::WrongCall);) {
        Row row(reader, line);
        if (!*row.text)
            continue;
        if (script.count == 0 && !hasHeader && isHeader(row)) {
            hasHeader = true;
            hasOtherUnit = namesOtherUnit(row);
            continue;
        }
        Event event = parseRow(reader, line, row);
        if (hasOtherUnit && event.time != 0)
            requireUnit(reader, row);
        if (script.count == capacity)
            script.events = resize(script.events, capacity = 2 * capacity + 64);
        event.number = script.count;
        script.events[script.count++] = event;
    }
    return script;
}

} // namespace pearlrt::simulation
