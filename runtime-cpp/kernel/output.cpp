#include "output.hpp"

#include "events.hpp"
#include "signals.hpp"
#include "waiting.hpp"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace pearlrt {

unsigned logLevels;
bool detail::logsStatements;

namespace {

constexpr size_t bufferBytes = 64 << 10;

/// Beyond this, output that cannot make its task wait holds up the program rather than be lost.
constexpr size_t largestBacklog = 16 << 20;

List<Sink> sinks;
Outlet* logTarget;

/// The shell shares the flags of a standard descriptor, so O_NONBLOCK needs a description of our own.
int privateDescriptor(int standard) {
    struct stat status;
    // Opening the master side of a pseudo-terminal again would make a new one.
    if (fstat(standard, &status) != 0 ||
        !(S_ISFIFO(status.st_mode) || (isatty(standard) && !ptsname(standard))))
        return standard;
    Text path;
    path.add("/proc/self/fd/%d", standard);
    const int own = ::open(path.data(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    return own >= 0 ? own : standard;
}

Outlet* makeStandard(int descriptor, const char* name) {
    Outlet* outlet = new Outlet(name);
    outlet->attach(privateDescriptor(descriptor));
    return outlet;
}

/// Adds to a standard stream, which shows it at once if a PUT would be shown at once.
void show(Outlet& outlet, const char* data, size_t size) {
    const bool isError = &outlet == &standardError();
    if (isError)
        Sink::drainAll();
    outlet.append(data, size);
    outlet.commit();
    if (isError || outlet.isWatched())
        outlet.drain();
}

void showLine(Outlet& outlet, const Text& text) {
    char line[sizeof text + 1];
    memcpy(line, text.data(), text.size());
    line[text.size()] = '\n';
    show(outlet, line, text.size() + 1);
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

void Sink::drainAll() {
    Sink& last = standardError();
    for (Sink& sink : sinks)
        if (&sink != &last)
            sink.drain();
    last.drain();
}

bool Sink::finishAll() {
    Sink& last = standardError();
    bool complete = true;
    for (Sink& sink : sinks) {
        if (&sink == &last)
            continue;
        sink.finish();
        if (const int cause = sink.error) {
            sink.error = 0;
            complete = false;
            report("output to `%s` is lost: %s", sink.name,
                   cause == EAGAIN ? "nothing reads it" : strerror(cause));
        }
    }
    last.finish();
    return complete;
}

Outlet::~Outlet() {
    unwatch();
    free(buffer);
}

void Outlet::attach(int fileDescriptor) {
    unwatch();
    descriptor = fileDescriptor;
    if (!buffer)
        buffer = resize(buffer, capacity = bufferBytes);
    cursor = buffer;
    end = buffer + capacity;
    sent = committed = 0;
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return;
    socket = S_ISSOCK(status.st_mode);
    watched = socket || S_ISFIFO(status.st_mode) || isatty(descriptor);
    mayBlock = watched && !(fcntl(descriptor, F_GETFL) & O_NONBLOCK);
}

long Outlet::writeSome(const char* data, size_t size) {
    if (socket)
        return ::send(descriptor, data, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (!mayBlock)
        return ::write(descriptor, data, size);
    pollfd room{descriptor, POLLOUT, 0};
    if (::poll(&room, 1, 0) <= 0) {
        errno = EAGAIN;
        return -1;
    }
    return ::write(descriptor, data, size < PIPE_BUF ? size : PIPE_BUF);
}

void Outlet::drain() {
    if (isEmpty())
        return;
    while (buffer + sent < cursor) {
        const long written = writeSome(buffer + sent, size_t(cursor - buffer) - sent);
        if (written > 0) {
            sent += size_t(written);
        } else if (written == 0 || errno == EAGAIN || errno == EINTR) {
            if (!Watch::isListed())
                watch(descriptor, POLLOUT, Urgency::Background);
            return;
        } else {
            error = errno;
            break;
        }
    }
    unwatch();
    sent = committed = 0;
    cursor = buffer;
    // After a failure the window stays shut, so that the next writer learns of it.
    end = error ? buffer : buffer + capacity;
}

void Outlet::awaitEmpty() {
    ++waiters;
    // Each statement on a descriptor that can be full flushes, so what is unsent belongs to the
    // waiters. TERMINATE drops the rest of a statement (7.8).
    Undo dropRest([this] {
        if (--waiters == 0) {
            cursor = buffer + (sent > committed ? sent : committed);
            unwatch();
            drain();
        }
    });
    for (; !isEmpty(); drain())
        awaitDescriptor(descriptor, POLLOUT, urgency, "room in", name);
    dropRest.dismiss();
    --waiters;
}

void Outlet::flush(int failure) {
    if (this == &standardError())
        drainAll();
    drain();
    if (!isEmpty())
        awaitEmpty();
    end = buffer + capacity;
    checkError(failure);
}

void Outlet::makeRoom() { flush(sig::WritingFailedSignal); }

void Outlet::finish() {
    for (drain(); !isEmpty(); drain()) {
        if (urgency != Urgency::External || !awaitLastOutput(descriptor, waiters == 0)) {
            error = EAGAIN;
            return attach(descriptor);
        }
    }
}

void Outlet::append(const char* data, size_t size) {
    if (size > size_t(buffer + capacity - cursor))
        drain();
    if (size_t(cursor - buffer) > largestBacklog)
        finish();
    const size_t used = size_t(cursor - buffer);
    if (used + size > capacity)
        buffer = resize(buffer, capacity = 2 * (used + size));
    memcpy(buffer + used, data, size);
    cursor = buffer + used + size;
    end = error ? cursor : buffer + capacity;
}

Outlet& standardOutput() {
    static Outlet* outlet = makeStandard(STDOUT_FILENO, "stdout");
    return *outlet;
}

Outlet& standardError() {
    static Outlet* outlet = makeStandard(STDERR_FILENO, "stderr");
    return *outlet;
}

void captureStdout() {
    cookie_io_functions_t functions = {};
    functions.write = [](void*, const char* data, size_t size) {
        show(standardOutput(), data, size);
        return ssize_t(size);
    };
    fflush(stdout);
    if (FILE* const stream = fopencookie(nullptr, "w", functions)) {
        setvbuf(stream, nullptr, _IONBF, 0);
        stdout = stream;
    }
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
    const Clock time = now();
    Text text;
    text.add("%2d:%02d:%02d.%06d %c ", int(time / hour), int(time / minute % 60), int(time / second % 60),
             int(time % second), levelLetters[__builtin_ctz(unsigned(level))]);
    va_list arguments;
    va_start(arguments, format);
    text.addList(format, arguments);
    va_end(arguments);
    showLine(*logTarget, text);
    // A log is read while the program runs, and after it has crashed.
    logTarget->drain();
}

void detail::logStatement(Site site) { log(Level::Line, "%s: task %s", site, current->info.name); }

} // namespace pearlrt
