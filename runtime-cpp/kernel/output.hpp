// Buffered output, and the messages and log that the runtime writes through it.
#pragma once

#include "clock.hpp"

#include <stdarg.h>
#include <string.h>

namespace pearlrt {

/// `realloc` that ends the program if memory has run out.
void* resizeBytes(void* memory, size_t bytes);

template <class Element>
Element* resize(Element* memory, size_t count) {
    return static_cast<Element*>(resizeBytes(memory, count * sizeof(Element)));
}

/// A line of a message, built without allocating. Too long a line is cut.
class Text {
public:
    Text() { buffer[0] = '\0'; }
    [[gnu::format(printf, 2, 3)]] void add(const char* format, ...);
    void addList(const char* format, va_list arguments);
    const char* data() const { return buffer; }
    size_t size() const { return length; }

private:
    char buffer[8192];
    size_t length = 0;
};

/// Where output goes. Writers fill the window from `cursor` to `end`.
class Sink : public Link<Sink> {
public:
    explicit Sink(const char* description);
    Sink(const Sink&) = delete;

    void write(const void* data, size_t size) {
        if (PEARL_UNLIKELY(size >= size_t(end - cursor)))
            return writeInParts(static_cast<const char*>(data), size);
        memcpy(cursor, data, size);
        cursor += size;
    }

    void repeat(char byte, size_t count);

    /// Hands everything to the system. May wait; induces `failure` if output was lost.
    virtual void flush(int failure) = 0;

    /// Hands over what the system takes at once, and keeps a failure for later.
    virtual void drain() = 0;

    static void drainAll();

    /// Writes the rest at the end of the program. Reports lost output, and returns false then.
    static bool finishAll();

    char* cursor = nullptr;
    char* end = nullptr;
    /// The dation or device, for messages.
    const char* name;

protected:
    ~Sink() { unlist(); }

    /// Opens a window of at least one byte. May wait or induce a signal.
    virtual void makeRoom() = 0;

    /// Like `drain`, but may hold up the whole program.
    virtual void finish() { drain(); }

    /// Induces `failure` if output has been lost since the last call.
    void checkError(int failure);

    /// The error number of a write that failed and has not been reported.
    int error = 0;

private:
    void writeInParts(const char* data, size_t size);
};

/// Output to a descriptor that cannot seek, or need not. It never blocks the thread.
class Outlet final : public Sink, Watch {
public:
    explicit Outlet(const char* description) : Sink(description) {}
    ~Outlet();

    /// Writes to `fileDescriptor` from now on; -1 drops what is left. The caller closes descriptors.
    void attach(int fileDescriptor);

    void flush(int failure) override;
    void drain() override;

    /// Adds text without waiting, by growing the buffer. For use outside I/O statements.
    void append(const char* data, size_t size);

    /// Keeps all that is in the buffer now, even if a task that waits to flush it is terminated.
    void commit() { committed = size_t(cursor - buffer); }

    /// Whether it is a terminal, pipe or socket, whose reader should see each statement at once.
    bool isWatched() const { return watched; }

    Urgency urgency = Urgency::External;

private:
    void makeRoom() override;
    void finish() override;
    void ready() override { drain(); }
    void awaitEmpty();
    bool isEmpty() const { return cursor == buffer; }
    long writeSome(const char* data, size_t size);

    int descriptor = -1;
    bool watched = false;
    bool socket = false;
    /// Whether a write could block, so that it must be small and follow a poll.
    bool mayBlock = false;
    char* buffer = nullptr;
    size_t capacity = 0;
    size_t sent = 0;
    size_t committed = 0;
    /// The tasks that are in `flush`.
    size_t waiters = 0;
};

Outlet& standardOutput();
Outlet& standardError();

/// Sends C's `stdout` through `standardOutput`, so that `printf` keeps its order with PUT.
void captureStdout();

/// Writes a line to stderr, after all buffered output.
[[gnu::format(printf, 1, 2)]] void report(const char* format, ...);

/// The levels of the log; their values are those of `LogLevel` (9.6).
enum class Level : unsigned { Debugging = 1, Information = 2, Warning = 4, Error = 8, Line = 16 };

/// The letter of each level, by rising value.
constexpr char levelLetters[] = "DIWEL";

/// The sum of the levels that are logged.
extern unsigned logLevels;

/// Sets a bit of `logLevels` that is no level, so that one test serves the log, the trace and the explorer.
/// Comes after any `startLog`.
inline void watchStates() { logLevels |= 1u << 31; }

void startLog(Outlet& target, unsigned levels);

[[gnu::cold, gnu::format(printf, 2, 3)]] void log(Level level, const char* format, ...);

} // namespace pearlrt
