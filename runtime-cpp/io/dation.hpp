// User dations, and what all statements on them have in common (8.2).
#pragma once

#include "channel.hpp"
#include "list.hpp"
#include "position.hpp"

#include <stdlib.h>

namespace pearlrt {

struct DationState : Link<DationState> {
    explicit DationState(const DationInfo& description);

    bool has(unsigned attribute) const { return info.attributes & attribute; }

    void requireOpen() const {
        if (PEARL_UNLIKELY(!channel))
            induceHere(sig::DationNotOpenSignal, "`%s` is not open", info.name);
    }

    /// Induces `failure` unless the dation transfers in this direction.
    void requireDirection(bool input, SignalNumber failure) const {
        if (PEARL_UNLIKELY(!has(input ? is::In : is::Out)))
            induceHere(failure, "`%s` is only `%s`", info.name, input ? "OUT" : "IN");
    }

    /// Whether a transfer would have to wait before it begins.
    bool isBusy() const { return lock.owner || (channel && channel->fileLock && channel->fileLock->owner); }

    /// Gives the channel up, as `Channel::release` does.
    int release(Caller caller);

    const DationInfo& info;
    DationDevice& device;
    /// The bytes of one element in the file.
    const size_t elementSize;
    Lock lock;
    Position position;

    /// Null while closed.
    Channel* channel = nullptr;
    /// The channel's ends, while a value can pass with no more than a copy.
    Sink* plainSink = nullptr;
    Source* plainSource = nullptr;

    int64_t opens = 0;
    /// The arguments of the first OPEN, with the defaults.
    unsigned openArguments = 0;
    /// CAN or PRM, once a CLOSE has named one.
    unsigned closeArguments = 0;
    const char* fileName = nullptr;

    Scratch fileNameMemory, fieldMemory, recordMemory;
};

/// Copies of output items, for a task that has to wait for the dation while others may change the originals.
class KeptItems final : public Cleanup {
public:
    KeptItems(const Item* originals, size_t count);
    ~KeptItems() { abandon(); }
    void abandon() override { free(items); }

    Item* items;
};

/// Runs `work`, and then `conclude` even if that fails. A signal goes to `status` if that names a
/// variable by then. The dation is given up at the end.
template <class Work, class Conclude>
void runStatement(Hold& hold, const Status& status, Work work, Conclude conclude) {
    try {
        work();
    } catch (const Signal& signal) {
        // The first failure is the one to report.
        try {
            conclude();
        } catch (const Signal&) {
        }
        store(status, signal.number);
        hold.release();
        if (!status.address)
            throw;
        return;
    }
    hold.release();
}

} // namespace pearlrt
