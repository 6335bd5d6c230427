#include "ending.hpp"

#include "device.hpp"
#include "explorer.hpp"
#include "file_queue.hpp"
#include "trace.hpp"
#include "watchdog.hpp"

#include <pearl/inserted.hpp>

namespace pearlrt {
namespace {

int exitCode;
int fatalSignal;
bool hasEnded;

size_t listActiveTasks(const char* heading) {
    size_t count = 0;
    for (const TaskState* task : allTasks()) {
        if (task->state == State::Dormant)
            continue;
        if (count++ == 0)
            report("%s", heading);
        reportTask(*task);
    }
    return count;
}

/// Returns the exit status, which lost output can change.
int finishOutput(int exitStatus) {
    if (hasEnded)
        return exitStatus;
    hasEnded = true;
    platform::stopAlarm();
    if (trace::isOn)
        trace::close();
    const auto flush = [&exitStatus] {
        if (!Sink::finishAll() && exitStatus == 0)
            exitStatus = status::Failure;
    };
    flush();
    Device::finishAll(exitStatus);
    flush();
    return exitStatus;
}

void takeProcessSignals() {
    for (uint32_t caught = platform::takeSignals(); caught; caught &= caught - 1) {
        const int number = __builtin_ctz(caught);
        if (!InterruptSource::deliverSignal(number))
            fatalSignal = number;
    }
}

void onCrash(int number, const void* address) {
    // The heap may be broken, so the messages must need neither a job nor a new worker.
    JobQueue::finishAll();
    if (current->fiber.guards(address))
        report("%s: task %s overran its stack in code without checks", current->site, current->info.name);
    else
        report("task %s crashed: %s", current->info.name, platform::describeSignal(number));
    fatalSignal = number;
    finishOutput(128 + number);
}

} // namespace

void Control::setExitCode(int exitStatus) { exitCode = exitStatus; }

void prepareEnding() {
    platform::initialiseSignals(callAttention);
    platform::catchEndingSignals();
    platform::catchCrashes(onCrash);
    // Inserted C++ may call `exit`.
    atexit([] { finishOutput(0); });
}

void serveProcessSignals() {
    takeProcessSignals();
    if (!fatalSignal)
        return;
    Text heading;
    heading.add("stopped by %s", platform::nameOfEndingSignal(fatalSignal));
    if (listActiveTasks(heading.data()) == 0)
        report("%s while no task was active", heading.data());
    endProgram(0);
}

void endNormally() {
    watchdog::searchNow();
    if (exitCode == 0 && watchdog::anyStall())
        endProgram(status::Standstill);
    endProgram(exitCode == 0 && anySignalUnhandled() ? status::Failure : exitCode);
}

void endProgram(int exitStatus) {
    exitStatus = finishOutput(exitStatus);
    if (fatalSignal)
        platform::dieOfSignal(fatalSignal);
    if (explorer)
        explorer->exit(exitStatus);
    exit(exitStatus);
}

void endInStandstill(const char* heading) {
    listActiveTasks(heading);
    endProgram(status::Standstill);
}

void fail(int exitStatus, const char* format, ...) {
    Text text;
    va_list arguments;
    va_start(arguments, format);
    text.addList(format, arguments);
    va_end(arguments);
    report("%s", text.data());
    endProgram(exitStatus);
}

bool isToldToEnd() {
    takeProcessSignals();
    return fatalSignal != 0;
}

bool awaitLastOutput(int descriptor, bool patient) {
    const int64_t deadline = platform::monotonicTime() + second;
    while ((patient && !isToldToEnd()) || platform::monotonicTime() < deadline) {
        if (platform::awaitRoom(descriptor, 100 * millisecond))
            return true;
    }
    return false;
}

} // namespace pearlrt
