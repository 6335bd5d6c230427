#include "output.hpp"

#include "events.hpp"
#include "outlet.hpp"
#include "signals.hpp"

#include <errno.h>
#include <stdio.h>

namespace pearlrt {

unsigned logLevels;
bool detail::logsStatements;

namespace {

List<Sink> sinks;
Outlet* logTarget;
bool hasLostOutput;

[[noreturn]] void endWithoutReader() {
    fail(status::Failure, "the program ends, since nothing reads its standard output any more");
}

/// Adds text that comes from no statement, and shows it at once if a PUT would be shown at once.
void show(Outlet& outlet, const char* data, size_t size) {
    outlet.append(data, size);
    outlet.commit();
    if (outlet.isWatched())
        outlet.drain();
    // No handler can take the failure of such text, but one may have taken that of a PUT.
    if (outlet.hasLostReader && !outlet.hasInducedLoss && &outlet == &standardOutput()) {
        outlet.hasInducedLoss = true;
        endWithoutReader();
    }
}

/// A line of the log or a message is read while the program runs, and after it has crashed.
void showLine(Outlet& outlet, const Text& text) {
    char line[sizeof text + 1];
    memcpy(line, text.data(), text.size());
    line[text.size()] = '\n';
    if (&outlet == &standardError())
        Sink::drainAll();
    show(outlet, line, text.size() + 1);
    outlet.drain();
}

} // namespace

void* resizeBytes(void* memory, size_t bytes) {
    void* const resized = realloc(memory, bytes ? bytes : 1);
    if (!resized) {
        fputs("the program has run out of memory\n", stderr);
        endProgram(status::Failure);
    }
    return resized;
}

void Text::add(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    addList(format, arguments);
    va_end(arguments);
}

void Text::addList(const char* format, va_list arguments) {
    const int wanted = vsnprintf(buffer + length, sizeof buffer - length, format, arguments);
    length += wanted > 0 ? size_t(wanted) : 0;
    if (length >= sizeof buffer)
        length = sizeof buffer - 1;
}

Sink::Sink(const char* description) : name(description) { sinks.add(*this); }

void Sink::writeInParts(const char* data, size_t size) {
    while (size) {
        if (cursor == end)
            makeRoom();
        const size_t part = size < size_t(end - cursor) ? size : size_t(end - cursor);
        memcpy(cursor, data, part);
        cursor += part;
        data += part;
        size -= part;
    }
}

void Sink::repeat(char byte, size_t count) {
    while (count) {
        if (cursor == end)
            makeRoom();
        const size_t part = count < size_t(end - cursor) ? count : size_t(end - cursor);
        memset(cursor, byte, part);
        cursor += part;
        count -= part;
    }
}

void Sink::checkError(int failure) {
    if (const int cause = error) {
        error = 0;
        induceHere(failure, "cannot write to `%s`: %s", name, strerror(cause));
    }
}

void Sink::drainAllBut(const Sink& spared) {
    for (Sink& sink : sinks)
        if (&sink != &spared)
            sink.drain();
}

void Sink::drainAll() {
    drainAllBut(standardError());
    standardError().drain();
}

bool Sink::finishAll() {
    JobQueue::finishAll();
    Sink& last = standardError();
    for (Sink& sink : sinks) {
        if (&sink == &last && &sink != &standardOutput())
            continue;
        sink.finish();
        if (const int cause = sink.error) {
            sink.error = 0;
            reportLostOutput(sink.name, cause);
        }
    }
    last.finish();
    return !hasLostOutput;
}

void reportLostOutput(const char* name, int error) {
    hasLostOutput = true;
    report("output to `%s` is lost: %s", name, error == EAGAIN ? "nothing reads it" : strerror(error));
}

void endIfNobodyReads(SignalNumber signal) {
    if (standardOutput().hasLostReader &&
        (signal == sig::WritingFailedSignal || signal == sig::CloseFailedSignal))
        endWithoutReader();
}

void captureStdout() {
    if (!platform::captureStdout([](const char* data, size_t size) { show(standardOutput(), data, size); }))
        standardOutput().hasOtherWriter = true;
}

void report(const char* format, ...) {
    Text text;
    va_list arguments;
    va_start(arguments, format);
    text.addList(format, arguments);
    va_end(arguments);
    showLine(standardError(), text);
}

void startLog(Outlet& target, unsigned levels) {
    logTarget = &target;
    logLevels = levels;
    detail::logsStatements = levels & unsigned(Level::Line);
}

void log(Level level, const char* format, ...) {
    if (!(logLevels & unsigned(level)))
        return;
    const Clock time = timeOfDayAt(currentTime());
    Text text;
    text.add("%2d:%02d:%02d.%06d %c ", int(time / hour), int(time / minute % 60), int(time / second % 60),
             int(time % second), levelLetters[__builtin_ctz(unsigned(level))]);
    va_list arguments;
    va_start(arguments, format);
    text.addList(format, arguments);
    va_end(arguments);
    showLine(*logTarget, text);
}

void detail::logStatement(Site site) { log(Level::Line, "%s: task %s", site, current->info.name); }

} // namespace pearlrt
