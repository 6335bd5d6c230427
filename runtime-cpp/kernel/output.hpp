// Buffered output, and the messages and log that the runtime writes through it.
#pragma once

#include "clock.hpp"

#include <pearl/signals.hpp>
#include <stdarg.h>
#include <string.h>

namespace pearlrt {

class Outlet;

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

    /// Hands over what it can without waiting, and keeps a failure for later.
    virtual void drain() = 0;

    /// Blocks the executing task while too much output waits for the system.
    virtual void awaitBacklog() {}

    static void drainAll();

    /// Writes the rest at the end of the program. Returns false if any output has been lost.
    static bool finishAll();

    char* cursor = nullptr;
    char* end = nullptr;
    /// The dation or device, for messages.
    const char* name;

protected:
    ~Sink() { unlist(); }

    static void drainAllBut(const Sink& spared);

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

/// Reports output that is lost although no statement has failed. The exit status will show it.
void reportLostOutput(const char* name, int error);

/// Ends the program if `signal`, which no handler has taken, comes from a standard output without a reader.
void endIfNobodyReads(SignalNumber signal);

/// Lets `printf` keep its order with PUT: C's `stdout` goes through `standardOutput`, or else neither
/// buffers.
void captureStdout();

/// Writes a line to stderr, after all buffered output.
[[gnu::format(printf, 1, 2)]] void report(const char* format, ...);

/// The levels of the log; their values are those of `LogLevel` (9.6).
enum class Level : unsigned { Debugging = 1, Information = 2, Warning = 4, Error = 8, Line = 16 };

/// The letter of each level, by rising value.
constexpr char levelLetters[] = "DIWEL";

/// The sum of the levels that are logged.
extern unsigned logLevels;

/// Sets a bit of `logLevels` that is no level, so that one test serves the log and the trace.
/// Comes after any `startLog`.
inline void watchStates() { logLevels |= 1u << 31; }

void startLog(Outlet& target, unsigned levels);

[[gnu::cold, gnu::format(printf, 2, 3)]] void log(Level level, const char* format, ...);

} // namespace pearlrt
