// OPEN and CLOSE (8.3), SEND and TAKE (8.5).

#include "dation.hpp"

#include "../kernel/events.hpp"

namespace pearlrt {
namespace {

constexpr unsigned modes = by::Old | by::New | by::Any;
constexpr unsigned dispositions = by::Can | by::Prm;

bool isWhiteSpace(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

const char* copyWithoutWhiteSpace(Scratch& memory, const char* name, size_t length) {
    char* const copy = memory.room(length + 1);
    char* end = copy;
    for (size_t index = 0; index < length; ++index) {
        if (name[index] == '\0')
            induceHere(sig::DationParamSignal, "the `IDF` name holds a zero byte");
        if (!isWhiteSpace(name[index]))
            *end++ = name[index];
    }
    *end = '\0';
    return copy;
}

void requireSupport(const DationState& dation, unsigned arguments) {
    const unsigned refused = arguments & ~(dation.device.supportedArguments | by::Any | by::Prm);
    if (refused)
        induceHere(sig::DationParamSignal, "the device `%s` does not support `%s`", dation.device.name(),
                   refused & by::Idf   ? "IDF"
                   : refused & by::Can ? "CAN"
                   : refused & by::New ? "NEW"
                                       : "OLD");
}

void openAgain(DationState& dation, unsigned arguments, const char* name, size_t length) {
    const bool sameName =
        arguments & by::Idf
            ? dation.fileName &&
                  strcmp(copyWithoutWhiteSpace(dation.fieldMemory, name, length), dation.fileName) == 0
            : !dation.fileName;
    if (!sameName)
        induceHere(sig::OpenFailedSignal, "`%s` is open already with another `IDF`", dation.info.name);
    if (arguments != dation.openArguments)
        induceHere(sig::DationParamSignal, "`%s` is open already with other arguments", dation.info.name);
}

void openFirst(DationState& dation, unsigned arguments, const char* name, size_t length) {
    dation.fileName =
        arguments & by::Idf ? copyWithoutWhiteSpace(dation.fileNameMemory, name, length) : nullptr;
    Channel& channel = dation.device.open({dation.info, arguments & modes, dation.fileName});
    dation.channel = &channel;
    dation.openArguments = arguments;
    dation.closeArguments = 0;
    dation.position.rewind();
    if (!dation.has(is::Tfu) && !channel.prompt) {
        dation.plainSink = dation.has(is::Out) ? channel.sink : nullptr;
        dation.plainSource = dation.has(is::In) ? channel.source : nullptr;
    }
}

void openDation(DationState& dation, unsigned arguments, const char* name, size_t length) {
    requireSupport(dation, arguments);
    if (arguments & by::New && !dation.has(is::Out))
        induceHere(sig::DationParamSignal, "`%s` is only `IN`, so it cannot be `NEW`", dation.info.name);
    if (!(arguments & modes))
        arguments |= by::Any;
    if (!(arguments & dispositions))
        arguments |= by::Prm;
    (dation.channel ? openAgain : openFirst)(dation, arguments, name, length);
    ++dation.opens;
}

void closeDation(DationState& dation, unsigned arguments) {
    dation.requireOpen();
    requireSupport(dation, arguments);
    if (((dation.closeArguments | arguments) & dispositions) == dispositions)
        induceHere(sig::DationParamSignal, "one `CLOSE` of `%s` says `CAN` and another `PRM`",
                   dation.info.name);
    dation.closeArguments |= arguments & dispositions;
    if (--dation.opens > 0)
        return;
    Undo releaseAnyway([&dation] { dation.release(Caller::Other); });
    if (dation.has(is::Out) && dation.channel->sink)
        dation.channel->sink->flush(sig::CloseFailedSignal);
    releaseAnyway.dismiss();
    if (const int error = dation.release(Caller::Statement))
        induceHere(sig::CloseFailedSignal, "cannot close `%s`: %s", dation.info.name, strerror(error));
}

/// Runs `work` with the dation held, under an RST that covers all of it.
template <class Work>
void runCovered(DationState& dation, Status status, Work work) {
    Hold hold(dation.lock);
    store(status, 0);
    runStatement(hold, status, work, [] {});
}

void moveBasicItem(DationState& dation, const Item& item, bool input) {
    if (item.count < 1 && item.type->kind != Kind::String)
        refuseEmptySlice();
    const size_t count = size_t(item.count), size = packedSize(*item.type) * count;
    char* const values = static_cast<char*>(const_cast<void*>(item.address));
    char* const packed = dation.fieldMemory.room(size);
    if (input)
        dation.channel->take(packed, size);
    repack(*item.type, values, count, packed, input);
    if (!input)
        dation.channel->send(packed, size);
}

void transferBasic(DationState& dation, const Item* item, bool input, Status status, Site site) {
    current->site = site;
    dation.requireOpen();
    runCovered(dation, status, [&] {
        dation.requireOpen();
        dation.requireDirection(input, sig::DationParamSignal);
        if (item)
            moveBasicItem(dation, *item, input);
    });
}

} // namespace

DationState::DationState(const DationInfo& description)
    : info(description), device(static_cast<DationDevice&>(*description.device->device)),
      elementSize(info.element ? packedSize(*info.element) : 1), lock{info.name}, position(info) {}

int DationState::release(Caller caller) {
    Channel* const released = channel;
    channel = nullptr;
    plainSink = nullptr;
    plainSource = nullptr;
    opens = 0;
    return released->release((closeArguments ? closeArguments : openArguments) & by::Can, caller);
}

KeptItems::KeptItems(const Item* originals, size_t count) {
    // Each value keeps the strictest alignment, which is that of an item.
    const auto sizeOf = [](const Item& item) {
        return item.count > 0 ? size_t(item.count) * item.type->size : 0;
    };
    const auto slotsOf = [&](const Item& item) { return (sizeOf(item) + sizeof(Item) - 1) / sizeof(Item); };
    size_t slots = count;
    for (size_t index = 0; index < count; ++index)
        slots += slotsOf(originals[index]);
    items = resize<Item>(nullptr, slots);
    Item* values = items + count;
    for (size_t index = 0; index < count; values += slotsOf(originals[index++])) {
        items[index] = {values, originals[index].type, originals[index].count};
        if (const size_t size = sizeOf(originals[index]))
            memcpy(values, originals[index].address, size);
    }
}

void createDation(const DationInfo& info) {
    DationState& dation = *(info.dation->state = new DationState(info));
    dation.device.dations.add(dation);
    dation.device.usedDirections |= info.attributes & (is::In | is::Out);
}

void DationDevice::finish(int& exitStatus) {
    for (DationState& dation : dations) {
        // No job is left by now, and further ones are done at once, so this does not wait.
        if (const int error = dation.channel ? dation.release(Caller::Statement) : 0) {
            report("%s: cannot close `%s`: %s", dation.info.site, dation.info.name, strerror(error));
            exitStatus = exitStatus == 0 ? status::Failure : exitStatus;
        }
    }
}

void open(Dation& dation, unsigned arguments, const char* name, size_t length, Status status, Site site) {
    current->site = site;
    runCovered(*dation.state, status, [&] { openDation(*dation.state, arguments, name, length); });
    dispatch();
}

void close(Dation& dation, unsigned arguments, Status status, Site site) {
    current->site = site;
    runCovered(*dation.state, status, [&] { closeDation(*dation.state, arguments); });
    dispatch();
}

void send(Dation& dation, const Item* item, Status status, Site site) {
    if (!item || !dation.state->lock.owner)
        return transferBasic(*dation.state, item, false, status, site);
    const KeptItems kept(item, 1);
    transferBasic(*dation.state, kept.items, false, status, site);
}

void take(Dation& dation, const Item* item, Status status, Site site) {
    transferBasic(*dation.state, item, true, status, site);
}

} // namespace pearlrt
