// What a device must offer to carry user dations.
#pragma once

#include "../kernel/device.hpp"
#include "../kernel/outlet.hpp"
#include "../kernel/signals.hpp"
#include "../kernel/waiting.hpp"

namespace pearlrt {

/// The UTF-8 byte-order mark, with which some editors begin a file.
constexpr char byteOrderMark[] = "\xEF\xBB\xBF";
constexpr size_t byteOrderMarkSize = sizeof byteOrderMark - 1;

/// Whether a dation carries lines of text. A DIRECT one has no line ends.
inline bool isLineText(const DationInfo& dation) {
    return (dation.attributes & (is::Alphic | is::Direct)) == is::Alphic;
}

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
    /// Once the input has ended: whether its last line still lacks an LF.
    bool isInLine = false;

protected:
    ~Source() = default;

    /// Call this before the consumed part of a window, which begins at `window`, is dropped.
    void noteConsumed(const char* window) {
        if (cursor != window)
            isInLine = cursor[-1] != '\n';
    }

    /// Tries to widen the window without losing unread bytes; false at the end of the input.
    virtual bool extend() = 0;
};

/// A device as one user dation has opened it. The defaults suit a stream.
class Channel {
public:
    /// Called before each transfer, if there is a `fileLock`.
    virtual void beginStatement() {}

    /// Moves to a byte of a file, which ends any appending.
    virtual void seek(int64_t offset);

    /// The size of a file in bytes.
    virtual int64_t size();

    /// Moves to the end of a file, as `size` has found it. Output then goes behind whatever others have
    /// added.
    virtual void appendAt(int64_t fileEnd) { seek(fileEnd); }

    /// Called before a line of text is fetched under TFU. The dation may be given up meanwhile.
    virtual void awaitRecord(Hold&) {}

    /// Called after each statement, when the dation is free again.
    virtual void afterStatement() {}

    // SEND and TAKE.
    virtual void send(const char* data, size_t size);
    virtual void take(char* data, size_t size);

    /// Ends the use of the channel. `removes` is CAN. For a statement, which has flushed the sink, it may
    /// wait, and returns 0 or an error number.
    virtual int release(bool /*removes*/, Caller) { return 0; }

    Sink* sink = nullptr;
    Source* source = nullptr;
    /// Whether output must have reached the system when a statement ends.
    bool prompt = false;
    bool isAppending = false;
    /// Keeps the transfers of all dations on one file apart, so that they can be pre-empted. Null for a
    /// stream.
    Lock* fileLock = nullptr;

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
