#include "options.hpp"

#include "../io/channel.hpp"
#include "../io/formats.hpp"
#include "../kernel/events.hpp"
#include "../kernel/outlet.hpp"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

namespace pearlrt {
namespace {

constexpr char help[] = R"(A PEARL program, built by smallpearl.

Usage: %s [OPTIONS]

Options:
  --virtual-time[=HH:MM:SS]  let the clock jump whenever all tasks wait; it starts at the given time
  --stop-after DURATION      end normally after this time, such as 90s, 500ms or 2h30min
  --compute-limit DURATION   how long tasks may compute while virtual time waits (default 10s)
  --simulate FILE            replace all hardware by the timed values and interrupts in FILE
  --record FILE              write what is sent to simulated hardware to FILE, not to stderr
  --trace FILE               record the schedule as trace-event JSON, which Perfetto opens
  --realtime                 ask the system for real-time scheduling and locked memory
  -h, --help                 show this text

Exit status: 0 normal end, 1 set-up failed, 2 wrong option or script, 3 standstill,
4 unhandled signal or lost output, 255 `.pearlrc` is wrong or its time limit is reached
)";

char* gpioChip;

/// Takes digits with an optional fraction.
bool takeNumber(const char*& text, long double& number) {
    const size_t length = strspn(text, "0123456789.");
    char digits[40] = {};
    if (length == 0 || length >= sizeof digits)
        return false;
    memcpy(digits, text, length);
    char* end;
    number = strtold(digits, &end);
    text += length;
    return *end == '\0';
}

/// Takes a unit and the blanks before it. Returns its size, or 0.
Duration takeUnit(const char*& text) {
    const struct {
        const char* name;
        Duration size;
    } units[] = {{"us", 1},       {"ms", millisecond}, {"s", second}, {"sec", second}, {"m", minute},
                 {"min", minute}, {"h", hour},         {"hrs", hour}, {"d", day}};
    const char* const word = skipBlanks(text);
    size_t length = 0;
    while (isalpha(static_cast<unsigned char>(word[length])))
        ++length;
    for (const auto& unit : units) {
        // After a blank only PEARL's own units count, so that a name such as `s` can follow a time.
        const bool matches = strlen(unit.name) == length && strncasecmp(word, unit.name, length) == 0;
        if (matches && (word == text || (length == 3 && isupper(static_cast<unsigned char>(*word))))) {
            text = word + length;
            return unit.size;
        }
    }
    return 0;
}

/// Walks the command line. An option's value follows `=`, or is the next word.
class Arguments {
public:
    explicit Arguments(char** words) : next(words) {}

    bool advance() { return *next && (word = *++next); }
    bool is(const char* name) const { return strcmp(word, name) == 0; }

    const char* attachedValue(const char* name) const {
        const size_t length = strlen(name);
        return strncmp(word, name, length) == 0 && word[length] == '=' ? word + length + 1 : nullptr;
    }

    bool takeValue(const char* name, const char*& value) {
        if (!is(name)) {
            const char* const attached = attachedValue(name);
            value = attached ? attached : value;
            return attached;
        }
        if (!advance())
            fail(status::WrongCall, "`%s` needs a value; see `--help`", name);
        value = word;
        return true;
    }

    bool takeDurationValue(const char* name, Duration& duration) {
        const char* value = nullptr;
        if (!takeValue(name, value))
            return false;
        if (const char* rest = value; !takeDuration(rest, duration) || *rest)
            fail(status::WrongCall, "`%s` needs a duration such as `90s`, `500ms` or `2h30min`, but got `%s`",
                 name, value);
        return true;
    }

    const char* word = nullptr;

private:
    char** next;
};

Clock parseTimeOfDay(const char* text) {
    Clock time;
    if (scanField({Op::T, 0, 0, 0}, text, strlen(text), {Kind::Clock, 0, &time}) != 0 ||
        strtoull(text, nullptr, 10) > 23)
        fail(status::WrongCall, "`--virtual-time` needs a time of day such as `08:30:00`, but got `%s`",
             text);
    return time;
}

bool takeWord(const char*& text, const char* word) {
    const size_t length = strlen(word);
    if (strncmp(text, word, length) != 0 || skipBlanks(text + length) == text + length)
        return false;
    text = skipBlanks(text + length);
    return true;
}

bool isCoreList(const char* text) {
    for (;; text = skipBlanks(text + 1)) {
        if (!isDigit(*text))
            return false;
        text = skipBlanks(text + strspn(text, "0123456789"));
        if (*text != ',')
            return *text == '\0';
    }
}

void checkCores(const LineReader& settings, const char* text) {
    const int length = int(strcspn(text, " \t"));
    bool known = false;
    for (const TaskState* task : allTasks())
        known = known || (strncmp(task->info.name, text, size_t(length)) == 0 && !task->info.name[length]);
    if (!known)
        settings.refuse(status::Settings, "the program has no task `%.*s`", length, text);
    if (!isCoreList(skipBlanks(text + length)))
        settings.refuse(status::Settings, "`Cores` needs a task and a list such as `0,1`");
}

void applySetting(const LineReader& settings, const char* line) {
    const auto number = [&](const char* name, int base, long long least, long long most) {
        char* end;
        const long long value = strtoll(line, &end, base);
        if (end == line || value < least || value > most)
            settings.refuse(status::Settings, "`%s` cannot be `%s`", name, line);
        return value;
    };
    if (takeWord(line, "LogLevel")) {
        startLog(standardError(), unsigned(number("LogLevel", 16, 0, INT64_MAX) & 15));
    } else if (takeWord(line, "MaxCpuTime")) {
        const long long seconds = number("MaxCpuTime", 10, -1, INT32_MAX);
        limits.processorTime = seconds < 0 ? never : seconds * second;
    } else if (takeWord(line, "GpioChip")) {
        free(gpioChip);
        gpioChip = strndup(line, strcspn(line, " \t"));
    } else if (takeWord(line, "UseCores")) {
        number("UseCores", 10, 0, INT32_MAX);
    } else if (takeWord(line, "Cores")) {
        checkCores(settings, line);
    } else if (takeWord(line, "DefaultCores")) {
        if (!isCoreList(line))
            settings.refuse(status::Settings, "`DefaultCores` needs a list such as `0,1`");
    } else {
        settings.refuse(
            status::Settings,
            "`%s` is no setting; there are `LogLevel`, `MaxCpuTime`, `GpioChip`, `UseCores`, `Cores` and "
            "`DefaultCores`, each with a value",
            line);
    }
}

bool readSettingsFrom(const char* path) {
    LineReader settings(path);
    if (!settings.isOpen())
        return false;
    while (const char* line = settings.next(status::Settings))
        applySetting(settings, line);
    return true;
}

} // namespace

bool takeDuration(const char*& text, Duration& duration) {
    long double number, total = 0;
    if (!takeNumber(text, number))
        return false;
    if (*text == ':') {
        long double minutes, seconds;
        if (!takeNumber(++text, minutes) || *text != ':' || !takeNumber(++text, seconds))
            return false;
        total = number * hour + minutes * minute + seconds * second;
    } else if (Duration unit = takeUnit(text)) {
        total = number * unit;
        for (const char* rest = skipBlanks(text); takeNumber(rest, number) && (unit = takeUnit(rest)) != 0;) {
            total += number * unit;
            text = rest;
            rest = skipBlanks(rest);
        }
    } else {
        total = number * second;
    }
    if (total >= never / 2)
        return false;
    duration = Duration(total + 0.5L);
    return true;
}

Options parseOptions(char** words) {
    Options options;
    for (Arguments arguments(words); arguments.advance();) {
        if (arguments.is("--help") || arguments.is("-h")) {
            printf(help, words[0]);
            endProgram(0);
        } else if (arguments.is("--virtual-time")) {
            useVirtualTime(0);
        } else if (const char* time = arguments.attachedValue("--virtual-time")) {
            useVirtualTime(parseTimeOfDay(time));
        } else if (arguments.is("--realtime")) {
            options.realtime = true;
        } else if (!arguments.takeDurationValue("--stop-after", limits.stopAfter) &&
                   !arguments.takeDurationValue("--compute-limit", limits.computeTime) &&
                   !arguments.takeValue("--simulate", options.script) &&
                   !arguments.takeValue("--trace", options.trace) &&
                   !arguments.takeValue("--record", options.record)) {
            fail(status::WrongCall, "unknown option `%s`; see `--help`", arguments.word);
        }
    }
    if (options.record && !options.script)
        fail(status::WrongCall, "`--record` needs `--simulate`");
    return options;
}

void readSettings() {
    const char* const home = getenv("HOME");
    if (readSettingsFrom(".pearlrc") || !home || !*home)
        return;
    Text path;
    path.add("%s/.pearlrc", home);
    readSettingsFrom(path.data());
}

const char* namedGpioChip() { return gpioChip; }

LineReader::~LineReader() {
    free(line);
    if (file)
        fclose(file);
}

const char* LineReader::next(int exitStatus) {
    for (long length; (length = getline(&line, &capacity, file)) >= 0;) {
        const bool hasByteOrderMark = ++number == 1 && strncmp(line, byteOrderMark, byteOrderMarkSize) == 0;
        if (strlen(line) != size_t(length))
            refuse(exitStatus, "the file holds zero bytes; save it as plain text in UTF-8");
        while (length && isspace(static_cast<unsigned char>(line[length - 1])))
            line[--length] = '\0';
        const char* const text = skipBlanks(hasByteOrderMark ? line + byteOrderMarkSize : line);
        if (strchr(text, '\r'))
            refuse(exitStatus, "lines end in CR alone; save the file with LF or CR LF");
        if (*text && *text != '!')
            return text;
    }
    if (ferror(file))
        fail(exitStatus, "cannot read `%s`: %s", path, strerror(errno));
    return nullptr;
}

void LineReader::refuse(int exitStatus, const char* format, ...) const {
    Text text;
    va_list arguments;
    va_start(arguments, format);
    text.addList(format, arguments);
    va_end(arguments);
    fail(exitStatus, "%s:%zu: %s", path, number, text.data());
}

} // namespace pearlrt
