#include "script.hpp"

#include "../io/list.hpp"
#include "../kernel/events.hpp"
#include "../kernel/explorer.hpp"
#include "../platform/file_identity.hpp"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

namespace pearlrt {
namespace simulation {

namespace {

bool enabled;
Outlet* recording;
Script script;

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

/// Sorts the events, and chains them for their receivers.
void distribute() {
    if (script.count)
        qsort(script.events, script.count, sizeof(Event), [](const void* left, const void* right) {
            const Event &one = *static_cast<const Event*>(left), &other = *static_cast<const Event*>(right);
            return one.time < other.time || (one.time == other.time && one.number < other.number) ? -1 : 1;
        });
    const Event* firstInterrupt = nullptr;
    for (size_t index = script.count; index--;) {
        Event& event = script.events[index];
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
    // A SEND to real hardware would not wait for a disc either.
    if (recording->isWatched())
        recording->flush(sig::WritingFailedSignal);
}

} // namespace

void enable() {
    enabled = true;
    recording = &standardError();
}

bool isOn() { return enabled; }

void load(const char* scriptPath, const char* recordPath) {
    script = readScript(scriptPath);
    distribute();
    if (!recordPath)
        return;
    struct stat scriptFile, recordFile;
    if (stat(scriptPath, &scriptFile) == 0 && stat(recordPath, &recordFile) == 0 &&
        S_ISREG(scriptFile.st_mode) && FileIdentity(scriptFile) == FileIdentity(recordFile))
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
    if (next || (level && level->time > 0))
        noteClockReading();
    if (!level && explorer)
        return void(memset(data, 0, size));
    if (!level)
        induceHere(sig::ReadingFailedSignal,
                   "the script has given `%s` no value yet; add a line `0 %s VALUE`", name, name);
    memcpy(data, level->data, size);
}

void Input::takeMessage(const char* name, char* data, size_t size) {
    if (next && next->time > 0)
        noteClockReading();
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

int HardwareDation::release(bool, Caller) {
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
