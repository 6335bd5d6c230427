// What a device must offer to carry user dations.
#pragma once

#include "../kernel/device.hpp"
#include "../kernel/signals.hpp"
#include "../kernel/waiting.hpp"

namespace pearlrt {

/// Where input comes from. Readers consume the window from `cursor` to `end`.
class Source {
public:
    /// The most that `ensure` can be asked for.
    static constexpr size_t lookAhead = 32 << 10;

    size_t available() const { return size_t(end - cursor); }

    /// Makes the window hold `size` bytes; false if the input ends before. May wait.
    bool ensure(size_t size) {
        while (available() < size)
            if (ended || (ended = !extend()))
                return false;
        return true;
    }

    const char* cursor = nullptr;
    const char* end = nullptr;
    /// Set at the end of the input, and cleared by the next statement: files and terminals can go on.
    bool ended = false;
    /// Whether a lack of data is normal, and induces no signal.
    bool mayStarve = false;

protected:
    ~Source() = default;

    /// Tries to widen the window without losing unread bytes; false at the end of the input.
    virtual bool extend() = 0;
};

/// Input from a descriptor that cannot seek. It never blocks the thread.
class Inlet final : public Source {
public:
    enum class Outcome { Data, Nothing, End, Failure };

    explicit Inlet(const char* description) : name(description) {}
    Inlet(const Inlet&) = delete;

    /// Reads from `fileDescriptor` from now on, and drops unread bytes. The caller closes descriptors.
    void attach(int fileDescriptor);

    /// Reads what is there, without waiting. After a failure errno tells the cause.
    Outcome fetch();

    bool isFull() const { return available() == sizeof buffer; }

    const char* name;
    Urgency urgency = Urgency::External;
    bool dropsReturns = false;

private:
    bool extend() override;

    int descriptor = -1;
    /// Whether a read must follow a poll, as the flags of the descriptor are not ours to change.
    bool mayBlock = false;
    uint64_t fetches = 0;
    char buffer[2 * lookAhead];
};

Inlet& standardInput();

/// A device as one user dation has opened it. The defaults suit a stream.
class Channel {
public:
    /// Moves to a byte of a file.
    virtual void seek(int64_t offset);

    /// The size of a file in bytes.
    virtual int64_t size();

    /// Called before a line of text is fetched under TFU. The dation may be given up meanwhile.
    virtual void awaitRecord(Hold&) {}

    /// Called after each statement, when the dation is free again.
    virtual void afterStatement() {}

    // SEND and TAKE.
    virtual void send(const char* data, size_t size);
    virtual void take(char* data, size_t size);

    /// Ends the use of the channel, after the sink has been flushed. Must not wait. `removes` is
    /// CAN. Returns 0 or an error number.
    virtual int release(bool /*removes*/) { return 0; }

    Sink* sink = nullptr;
    Source* source = nullptr;
    /// Whether output must have reached the system when a statement ends.
    bool prompt = false;
    /// Whether no other dation can tell if a long statement is pre-empted.
    bool isPrivate = false;

protected:
    ~Channel() = default;
};

/// The first OPEN of a user dation.
struct OpenRequest {
    const DationInfo& dation;
    /// One of `by::Old`, `by::New` and `by::Any`.
    unsigned mode;
    /// The IDF value without white space, or null.
    const char* name;

    bool reads() const { return dation.attributes & is::In; }
    bool writes() const { return dation.attributes & is::Out; }
};

/// A system dation.
class DationDevice : public Device {
public:
    using Device::Device;

    /// May wait, and induces a signal if it fails.
    virtual Channel& open(const OpenRequest& request) = 0;

    /// Closes the user dations that are still open.
    void finish(int& exitStatus) override;

    /// Which of `by::Old`, `by::New`, `by::Can` and `by::Idf` the device supports.
    unsigned supportedArguments = 0;
    /// The directions of all user dations created on it, as `is::In` and `is::Out`.
    unsigned usedDirections = 0;
    List<DationState> dations;

protected:
    /// Induces DationParamSignal unless the item of SEND or TAKE has the expected size.
    void requireSize(size_t size, size_t expected) const;

    ~DationDevice() = default;
};

/// Creates a user dation, whose device has been set up.
void createDation(const DationInfo& info);

} // namespace pearlrt
