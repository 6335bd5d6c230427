// PUT, GET, WRITE and READ, as generated code calls them.

#include "transfer.hpp"

#include <new>
#include <stdlib.h>
#include <string.h>

namespace pearlrt {
namespace {

/// Waits for a statement of another dation on the same file (8.2).
void takeTurn(Channel& channel, Hold& turn) {
    // The statement of a suspended task may never end.
    const TaskState* const owner = channel.fileLock->owner;
    if (!owner || (owner->state != State::Suspended && owner->state != State::SuspendedAndBlocked))
        turn.acquire(*channel.fileLock);
    channel.beginStatement();
}

void run(DationState& dation, const Operands& operands, bool input, bool formatted, Site site) {
    current->site = site;
    dation.requireOpen();
    Hold hold(dation.lock);
    if (!dation.channel) {
        hold.release();
        induceHere(sig::DationNotOpenSignal, "`%s` was closed while the task waited for it",
                   dation.info.name);
    }

    Channel* const stream = dation.channel->fileLock ? nullptr : dation.channel;
    Hold turn;
    if (!stream)
        takeTurn(*dation.channel, turn);
    Transfer transfer(dation, hold, operands, input);
    const auto conclude = [&] {
        transfer.conclude();
        turn.release();
    };
    const auto work = [&] {
        if (formatted) {
            transfer.walkFormatted();
        } else {
            transfer.walkPositions();
            transfer.moveValues();
        }
        conclude();
    };
    runStatement(hold, transfer.status, work, conclude);
    if (stream && dation.channel == stream)
        stream->afterStatement();
}

[[gnu::cold, gnu::noinline]] void runWithCopies(DationState& dation, Operands operands, bool formatted,
                                                Site site) {
    const KeptItems kept(operands.items, operands.itemCount);
    operands.items = kept.items;
    run(dation, operands, false, formatted, site);
}

void runOutput(DationState& dation, const Operands& operands, bool formatted, Site site) {
    if (PEARL_UNLIKELY(dation.isBusy()))
        return runWithCopies(dation, operands, formatted, site);
    run(dation, operands, false, formatted, site);
}

[[gnu::noinline]] void runWithBytes(DationState& dation, const void* address, size_t size, bool input,
                                    Site site) {
    const Type bytes{Kind::Char, uint32_t(size), size, nullptr};
    const Item item{address, dation.info.element ? dation.info.element : &bytes, 1};
    const Operands operands{&item, 1, nullptr, 0};
    input ? run(dation, operands, true, false, site) : runOutput(dation, operands, false, site);
}

/// Advances the position past a value, if the dation is free and that needs no check.
bool passPlainly(DationState& dation, size_t size) {
    const int64_t count = size == dation.elementSize ? 1 : dation.elementSize == 1 ? int64_t(size) : 0;
    if (count == 0 || dation.lock.owner || !dation.position.hasRoom(count))
        return false;
    dation.position.index += count;
    return true;
}

[[gnu::always_inline]] inline void copy(void* to, const void* from, size_t size) {
    if (size == 4)
        memcpy(to, from, 4);
    else if (size == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, size);
}

} // namespace

void put(Dation& dation, const Item* items, size_t itemCount, const Entry* list, size_t entries, Site site) {
    runOutput(*dation.state, {items, itemCount, list, entries}, true, site);
}

void get(Dation& dation, const Item* items, size_t itemCount, const Entry* list, size_t entries, Site site) {
    run(*dation.state, {items, itemCount, list, entries}, true, true, site);
}

void write(Dation& dation, const Item* items, size_t itemCount, const Entry* list, size_t entries,
           Site site) {
    runOutput(*dation.state, {items, itemCount, list, entries}, false, site);
}

void read(Dation& dation, const Item* items, size_t itemCount, const Entry* list, size_t entries, Site site) {
    run(*dation.state, {items, itemCount, list, entries}, true, false, site);
}

void writeValue(Dation& handle, const void* value, size_t size, Site site) {
    DationState& dation = *handle.state;
    Sink* const sink = dation.plainSink;
    if (PEARL_UNLIKELY(!sink || size > size_t(sink->end - sink->cursor) || !passPlainly(dation, size)))
        return runWithBytes(dation, value, size, false, site);
    char* const place = sink->cursor;
    sink->cursor += size;
    copy(place, value, size);
}

/// Frees the values, also if the task is terminated.
struct ItemCopy::Owner final : Cleanup {
    explicit Owner(void* memory) : values(memory) {}
    ~Owner() { abandon(); }
    void abandon() override { free(values); }

    void* const values;
};

ItemCopy::ItemCopy(const Item& original) : item(original) {
    static_assert(sizeof(Owner) <= sizeof room && alignof(Owner) <= alignof(void*));
    const size_t bytes = item.count > 0 ? size_t(item.count) * item.type->size : 0;
    owner = new (room) Owner(resizeBytes(nullptr, bytes));
    item.address = memcpy(owner->values, original.address, bytes);
}

ItemCopy::~ItemCopy() { owner->~Owner(); }

void readValue(Dation& handle, void* variable, size_t size, Site site) {
    DationState& dation = *handle.state;
    Source* const source = dation.plainSource;
    if (PEARL_UNLIKELY(!source || size > source->available() || !passPlainly(dation, size)))
        return runWithBytes(dation, variable, size, true, site);
    const char* const place = source->cursor;
    source->cursor += size;
    copy(variable, place, size);
}

} // namespace pearlrt
