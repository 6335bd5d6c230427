#include "trace.hpp"

#include "events.hpp"
#include "outlet.hpp"

#include <stdlib.h>
#include <strings.h>

namespace pearlrt::trace {

bool isOn;

namespace {

/// What is known about one task. A span is written when it ends.
struct Lane {
    /// That of the open span; null while the task is dormant.
    const char* category = nullptr;
    char* awaited = nullptr;
    Site site = nullptr;
    Time since = 0;
    long long sinceStep = 0;

    /// When the present run and the next one were due.
    Time due = 0;
    Time nextDue = never;
    bool hasRun = false;
};

Outlet* file;
Lane* lanes;

/// The scheduler, whose lane shows the interrupts.
const TaskState* outside;

/// Orders what happens at the same time.
long long step;

void put(const char* text) { file->append(text, strlen(text)); }

/// The length of the UTF-8 character at `text`, or 0 if there is none.
size_t characterLength(const unsigned char* text) {
    const size_t length = *text < 0xC2 ? 0 : *text < 0xE0 ? 2 : *text < 0xF0 ? 3 : *text < 0xF5 ? 4 : 0;
    const int least = *text == 0xE0 ? 0xA0 : *text == 0xF0 ? 0x90 : 0x80;
    const int most = *text == 0xED ? 0x9F : *text == 0xF4 ? 0x8F : 0xBF;
    for (size_t index = 1; index < length; ++index)
        if (text[index] < (index == 1 ? least : 0x80) || text[index] > (index == 1 ? most : 0xBF))
            return 0;
    return length;
}

/// Writes the inside of a JSON string. Bytes that are not UTF-8 count as Latin-1.
void putEscaped(const char* text) {
    for (size_t length; *text; text += length ? length : 1) {
        const unsigned char* const bytes = reinterpret_cast<const unsigned char*>(text);
        for (length = 0; bytes[length] >= ' ' && bytes[length] < 0x7F && !strchr("\"\\", bytes[length]);)
            ++length;
        if (length || (length = characterLength(bytes))) {
            file->append(text, length);
        } else {
            Text escape;
            escape.add("\\u%04x", *bytes);
            put(escape.data());
        }
    }
}

/// Writes one event. `fields` and `arguments` are empty or end in a comma.
void write(const TaskState& task, const char* category, const char* name, const char* fields,
           const char* arguments, Site site) {
    Text head;
    head.add(",\n{%s\"pid\":1,\"tid\":%zu,\"cat\":\"%s\",\"name\":\"", fields, task.number, category);
    put(head.data());
    putEscaped(name);
    put("\",\"args\":{");
    put(arguments);
    put("\"site\":\"");
    putEscaped(site && task.number ? site : "");
    put("\"}}");
}

/// `key` may be null.
void instant(const TaskState& task, const char* category, const char* name, Site site, const char* key,
             long long value) {
    Text fields, arguments;
    fields.add("\"ph\":\"i\",\"s\":\"t\",\"ts\":%lld,", (long long)currentTime());
    arguments.add("\"step\":%lld,", ++step);
    if (key)
        arguments.add("\"%s\":%lld,", key, value);
    write(task, category, name, fields.data(), arguments.data(), site);
}

/// Ends the open span of a task, and begins one of `category`, which may be null.
void beginSpan(const TaskState& task, const char* category) {
    Lane& lane = lanes[task.number];
    const Time time = currentTime();
    if (lane.category) {
        Text fields, arguments;
        fields.add("\"ph\":\"X\",\"ts\":%lld,\"dur\":%lld,", (long long)lane.since,
                   (long long)(time - lane.since));
        arguments.add("\"step\":%lld,\"steps\":%lld,", lane.sinceStep, step + 1 - lane.sinceStep);
        write(task, lane.category, lane.awaited ? lane.awaited : lane.category, fields.data(),
              arguments.data(), lane.site);
    }
    free(lane.awaited);
    lane.awaited = nullptr;
    lane.category = category;
    lane.site = task.site;
    lane.since = time;
    lane.sinceStep = ++step;
}

void nameLane(size_t number, const char* name, int priority) {
    Text text;
    text.add(",\n{\"ph\":\"M\",\"pid\":1,\"tid\":%zu,\"name\":\"thread_name\",\"args\":{\"name\":\"%s\","
             "\"priority\":%d}}",
             number, name, priority);
    put(text.data());
}

} // namespace

void open(const char* path) {
    if (const char* ending = strrchr(path, '.'); ending && strcasecmp(ending, ".prl") == 0)
        fail(status::WrongCall,
             "`--trace` would write to `%s`, the name of a PEARL source; name another file", path);
    const int descriptor = platform::createFile(path);
    if (descriptor < 0)
        fail(status::WrongCall, "cannot write `%s`: %s", path, strerror(-descriptor));
    file = new Outlet(path);
    file->attach(descriptor);
    lanes = new Lane[allTasks().count + 1];
    put("[{\"ph\":\"M\",\"pid\":1,\"tid\":0,\"name\":\"process_name\",\"args\":{\"name\":\"PEARL\"}}");
    nameLane(0, "interrupts", 0);
    for (const TaskState* task : allTasks())
        nameLane(task->number, task->info.name, task->declaredPriority);
    outside = current;
    isOn = true;
    watchStates();
}

void close() {
    isOn = false;
    // All last spans end together, with room for their names.
    const long long lastStep = step + 6;
    for (const TaskState* task : allTasks()) {
        step = lastStep;
        beginSpan(*task, nullptr);
    }
    put("]\n");
}

void note(const TaskState& task, const char* category, Site site, const char* format, ...) {
    Text text;
    va_list arguments;
    va_start(arguments, format);
    text.addList(format, arguments);
    va_end(arguments);
    instant(task, category, text.data(), site, nullptr, 0);
}

void stateChanged(const TaskState& task, State before) {
    Lane& lane = lanes[task.number];
    if (task.state == State::Dormant) {
        instant(task, "end", "ends", task.info.site, "response", currentTime() - lane.due);
        beginSpan(task, nullptr);
    } else if (task.state == State::Blocked) {
        Text text;
        text.add("waits for ");
        task.wait->describe(text);
        instant(task, "wait", text.data(), task.site, nullptr, 0);
        beginSpan(task, "blocked");
        lane.awaited = strdup(text.data());
    } else if (task.state != State::Ready) {
        note(task, "wait", task.site, "is suspended");
        beginSpan(task, "suspended");
    } else {
        if (before == State::Dormant) {
            lane.due = lane.nextDue == never ? currentTime() : lane.nextDue;
            lane.nextDue = never;
            lane.hasRun = false;
            note(task, "start", task.site, "is started with priority %d", task.priority);
        } else if (before != State::Blocked) {
            note(task, "wake", task.site, "is continued");
        }
        beginSpan(task, &task == current ? "running" : "ready");
    }
}

void switching(const TaskState& next) {
    if (isInTask() && current->state == State::Ready && next.number) {
        note(*current, "preemption", current->site, "%s %s",
             next.priority < current->priority ? "is pre-empted by" : "gives way to", next.info.name);
        beginSpan(*current, "ready");
    }
    if (!next.number)
        return;
    beginSpan(next, "running");
    if (Lane& lane = lanes[next.number]; !lane.hasRun) {
        lane.hasRun = true;
        instant(next, "begin", "begins to run", next.site, "lateness", currentTime() - lane.due);
    }
}

void startIsDue(const TaskState& task, Time due) {
    if (task.pendingStart)
        return startsAreLost(task, 1);
    lanes[task.number].nextDue = due;
    if (task.state != State::Dormant)
        note(task, "overrun", task.site, "is still active when its next start is due");
}

void noteInterrupt(const char* name, bool isAwaited) {
    note(*outside, "interrupt", nullptr, "`%s` occurs%s", name, isAwaited ? "" : ", and is lost");
}

void startsAreLost(const TaskState& task, int64_t count) {
    instant(task, "lost", count == 1 ? "loses a start" : "loses starts", task.site, "count", count);
}

} // namespace pearlrt::trace
