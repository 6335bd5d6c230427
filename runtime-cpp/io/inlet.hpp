// Buffered input from one descriptor.
#pragma once

#include "channel.hpp"

namespace pearlrt {

/// Input from a descriptor that cannot seek, or need not. It never blocks the thread.
class Inlet final : public Source {
public:
    enum class Outcome { Data, Nothing, End, Failure };

    /// One who calls `fetch` without a task that could wait.
    class Listener {
    public:
        /// A fetch from a file that gave `Nothing` now has its answer.
        virtual void fileHasAnswered() = 0;

    protected:
        ~Listener() = default;
    };

    explicit Inlet(const char* description) : name(description) {}
    Inlet(const Inlet&) = delete;

    /// Reads from `fileDescriptor` from now on, and drops unread bytes. The caller closes descriptors. An
    /// inlet on a file lasts until the program ends.
    void attach(int fileDescriptor);

    /// Passes over a byte-order mark, unless something has been read already.
    void expectText() { expectsMark = expectsMark || isAtStart; }

    /// Reads what is there, without waiting. After a failure `error` tells the cause.
    Outcome fetch();

    bool isFull() const { return available() == sizeof buffer; }
    bool awaitsFile() const { return reading && !reading->isDone(); }

    const char* name;
    Urgency urgency = Urgency::External;
    bool dropsReturns = false;
    Listener* listener = nullptr;
    int error = 0;

private:
    struct FileRead;

    bool extend() override;
    long readStream(char* data, size_t most);
    long readFile(char* data, size_t most);
    void passMark();

    int descriptor = -1;
    platform::Medium medium = platform::Medium::Other;
    FileQueue file;
    /// A read from a file whose bytes have not been taken over yet.
    ReadJob* reading = nullptr;

    bool isAtStart = true, expectsMark = false;
    /// The bytes behind `end` that may yet turn out to be the start of a byte-order mark.
    size_t undecided = 0;
    uint64_t fetches = 0;
    char buffer[2 * lookAhead];
};

Inlet& standardInput();

} // namespace pearlrt
