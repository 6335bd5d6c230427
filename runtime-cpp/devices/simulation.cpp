#include "hardware.hpp"

#include "../io/list.hpp"
#include "../kernel/events.hpp"
#include "../kernel/explorer.hpp"
#include "../program/options.hpp"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

namespace pearlrt {
namespace simulation {

/// One line of the script.
struct Event {
    Time time;
    size_t number;
    /// One of these two is set.
    HardwareDation* dation;
    InterruptSource* interrupt;
    /// For a dation its next value, and for an interrupt the next occurrence of any.
    const Event* next;
    /// Whether this is the last occurrence of its interrupt.
    bool isLast;
    char data[16];
};

namespace {

constexpr char separators[] = " \t,";

bool enabled;
Outlet* recording;
Event* events;
size_t eventCount;

/// Raises the interrupts of the script. That alone does not keep a program alive.
struct InterruptPlayer final : Timer {
    InterruptPlayer() : Timer(false) {}

    void play(const Event* event) {
        if ((next = event))
            start(event->time);
    }

    void fire(Time) override {
        // Real hardware would keep a program waiting until it is stopped.
        if (next->isLast && limits.stopAfter == never)
            next->interrupt->external = false;
        next->interrupt->occur();
        play(next->next);
    }

    const Event* next = nullptr;
};

/// Calls `visit` for each simple value in the packed `data`.
template <class Visit>
char* forEachValue(const Type& type, char* data, const Visit& visit) {
    if (type.kind != Kind::Struct) {
        visit(Value{type.kind, type.length, data});
        return data + type.size;
    }
    for (const Component* part = type.components; part != type.components + type.length; ++part)
        for (size_t index = 0; index < part->count; ++index)
            data = forEachValue(*part->type, data, visit);
    return data;
}

/// Reads an integer, or bits as a PEARL literal or as bare binary digits.
bool parseValue(const char* word, size_t length, const Value& value) {
    if (value.kind == Kind::Fixed)
        return !memchr(word, '.', length) && scanField({Op::F, 0, 0, 0}, word, length, value) == 0;
    if (*word != '\'')
        return length == value.length && scanField({Op::B1, 0, 0, 0}, word, length, value) == 0;
    const bool hasBase = word[length - 1] >= '1' && word[length - 1] <= '4';
    const Op op = hasBase ? Op(int(Op::B1) + word[--length] - '1') : Op::B1;
    return length >= 3 && strncmp(word + length - 2, "'B", 2) == 0 &&
           scanField({op, 0, 0, 0}, word + 1, length - 3, value) == 0;
}

/// Returns the rest of the line.
const char* parseValues(const LineReader& script, const char* rest, Event& event) {
    const HardwareDation& dation = *event.dation;
    if (dation.role == HardwareDation::Role::Output)
        script.refuse(status::WrongCall, "`%s` is an output; a script gives only inputs and interrupts",
                      dation.name());
    int index = 0;
    forEachValue(dation.type, event.data, [&](const Value& value) {
        rest += strspn(rest, separators);
        const size_t length = strcspn(rest, " \t,!");
        // The data bytes of a message may be left out.
        const bool optional = dation.role == HardwareDation::Role::Messages && index++ >= 3;
        if (length == 0 && !optional)
            script.refuse(status::WrongCall, "a `%s(%zu)` for `%s` is missing", nameOf(value.kind),
                          value.length, dation.name());
        if (length != 0 && !parseValue(rest, length, value))
            script.refuse(status::WrongCall, "`%s` needs a `%s(%zu)`, but got `%.*s`", dation.name(),
                          nameOf(value.kind), value.length, int(length), rest);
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
        if (strncmp(device.name(), name, size_t(length)) != 0 || device.name()[length])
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

Event parseLine(const LineReader& script, const char* line) {
    Event event = {};
    event.number = eventCount;
    const char* rest = line;
    if (!takeDuration(rest, event.time) || skipBlanks(rest) == rest)
        script.refuse(status::WrongCall, "`%s` does not begin with a time and a name, as in `1.5s button`",
                      line);
    rest = skipBlanks(rest);
    const size_t length = strcspn(rest, " \t!");
    findDevice(script, rest, int(length), event);
    rest = skipBlanks(event.dation ? parseValues(script, rest + length, event) : rest + length);
    if (*rest && *rest != '!')
        script.refuse(status::WrongCall, "`%s` is more than the line needs; a comment begins with `!`", rest);
    return event;
}

/// Sorts the events, and chains them for their receivers.
void distribute() {
    if (eventCount)
        qsort(events, eventCount, sizeof(Event), [](const void* left, const void* right) {
            const Event &one = *static_cast<const Event*>(left), &other = *static_cast<const Event*>(right);
            return one.time < other.time || (one.time == other.time && one.number < other.number) ? -1 : 1;
        });
    const Event* firstInterrupt = nullptr;
    for (size_t index = eventCount; index--;) {
        Event& event = events[index];
        const Event*& chain = event.dation ? event.dation->script.next : firstInterrupt;
        event.next = chain;
        chain = &event;
        if (event.interrupt) {
            event.isLast = !event.interrupt->external;
            event.interrupt->external = true;
        }
    }
    static InterruptPlayer player;
    player.play(firstInterrupt);
}

void record(const HardwareDation& dation, const char* data) {
    const Time time = currentTime();
    Text line;
    line.add("%lld.%06lld %s", (long long)(time / second), (long long)(time % second), dation.name());
    forEachValue(dation.type, const_cast<char*>(data), [&line](const Value& value) {
        if (value.kind == Kind::Fixed)
            return line.add(" %lld", (long long)loadFixed(value));
        char bits[64];
        formatField({Op::B1, int64_t(value.length), 0, 0}, value, bits);
        line.add(" '%.*s'B", int(value.length), bits);
    });
    line.add("\n");
    recording->append(line.data(), line.size());
    recording->flush(sig::WritingFailedSignal);
}

} // namespace

void enable() {
    enabled = true;
    recording = &standardError();
}

bool isOn() { return enabled; }

void load(const char* scriptPath, const char* recordPath) {
    LineReader script(scriptPath);
    if (!script.isOpen())
        fail(status::WrongCall, "cannot read `%s`: %s", scriptPath, strerror(errno));
    for (size_t capacity = 0; const char* line = script.next(status::WrongCall); ++eventCount) {
        if (eventCount == capacity)
            events = resize(events, capacity = 2 * capacity + 64);
        events[eventCount] = parseLine(script, line);
    }
    distribute();
    if (!recordPath)
        return;
    struct stat scriptFile, recordFile;
    if (stat(scriptPath, &scriptFile) == 0 && stat(recordPath, &recordFile) == 0 &&
        S_ISREG(scriptFile.st_mode) && scriptFile.st_dev == recordFile.st_dev &&
        scriptFile.st_ino == recordFile.st_ino)
        fail(status::WrongCall, "`--record` would overwrite the script `%s`; name another file", scriptPath);
    const int descriptor =
        ::open(recordPath, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC | O_NOCTTY, 0666);
    if (descriptor < 0)
        fail(status::WrongCall, "cannot write `%s`: %s", recordPath, strerror(errno));
    recording = new Outlet(recordPath);
    recording->attach(descriptor);
}

void Input::takeLevel(const char* name, char* data, size_t size) {
    for (const Time time = currentTime(); next && next->time <= time; next = next->next)
        level = next;
    if (!level && explorer)
        return void(memset(data, 0, size));
    if (!level)
        induceHere(sig::ReadingFailedSignal,
                   "the script has given `%s` no value yet; add a line `0 %s VALUE`", name, name);
    memcpy(data, level->data, size);
}

void Input::takeMessage(const char* name, char* data, size_t size) {
    while (!next || next->time > currentTime()) {
        if (next || limits.stopAfter != never)
            start(next ? next->time : limits.stopAfter + 1);
        awaitWakeUp(waiters, "a message in the script for", name);
    }
    memcpy(data, next->data, size);
    next = next->next;
}

void Input::fire(Time) { wakeAll(waiters); }

} // namespace simulation

Channel& HardwareDation::open(const OpenRequest&) {
    if (users > 0 && role != Role::Messages)
        induceHere(sig::OpenFailedSignal, "`%s` is open through another dation", name());
    ++users;
    Undo giveUp([this] { --users; });
    if (!simulation::isOn())
        openHardware();
    giveUp.dismiss();
    return *this;
}

int HardwareDation::release(bool) {
    --users;
    return 0;
}

void HardwareDation::send(const char* data, size_t size) {
    requireSize(size, packedSize(type));
    checkOutput(data);
    if (simulation::isOn())
        simulation::record(*this, data);
    else
        sendToHardware(data);
}

void HardwareDation::take(char* data, size_t size) {
    requireSize(size, packedSize(type));
    if (!simulation::isOn())
        takeFromHardware(data);
    else if (role == Role::Messages)
        script.takeMessage(name(), data, size);
    else
        script.takeLevel(name(), data, size);
}

void HardwareDation::requireSimulation() {
    if (!simulation::isOn())
        refuse("there is no driver for `%s`; it works only under `--simulate FILE`", info.systemName);
}

} // namespace pearlrt
