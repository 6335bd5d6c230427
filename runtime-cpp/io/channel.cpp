#include "channel.hpp"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

namespace pearlrt {

void Inlet::attach(int fileDescriptor) {
    descriptor = fileDescriptor;
    mayBlock = !(fcntl(descriptor, F_GETFL) & O_NONBLOCK);
    cursor = end = buffer;
}

Inlet::Outcome Inlet::fetch() {
    // Under virtual time the order of tasks should not hang on which process of a pipeline starts first.
    constexpr int graceMilliseconds = 50;
    pollfd input{descriptor, POLLIN, 0};
    if (mayBlock && ::poll(&input, 1, isVirtualTime() ? graceMilliseconds : 0) <= 0)
        return Outcome::Nothing;
    const size_t kept = available();
    memmove(buffer, cursor, kept);
    cursor = buffer;
    char* last = buffer + kept;
    end = last;
    const long count = ::read(descriptor, last, sizeof buffer - kept);
    if (count < 0)
        return errno == EAGAIN || errno == EINTR ? Outcome::Nothing : Outcome::Failure;
    if (count == 0)
        return Outcome::End;
    if (!dropsReturns)
        last += count;
    else
        for (const char* byte = end; byte != end + count; ++byte)
            if (*byte != '\r')
                *last++ = *byte;
    end = last;
    ++fetches;
    return Outcome::Data;
}

bool Inlet::extend() {
    // Another dation on the same device may fetch while this one waits.
    for (const uint64_t before = fetches; fetches == before;) {
        const Outcome outcome = fetch();
        if (outcome == Outcome::Failure)
            induceHere(sig::ReadingFailedSignal, "cannot read from `%s`: %s", name, strerror(errno));
        if (outcome == Outcome::End || (outcome == Outcome::Nothing && mayStarve))
            return false;
        if (outcome == Outcome::Nothing)
            awaitDescriptor(descriptor, POLLIN, urgency, "input from", name);
    }
    return true;
}

Inlet& standardInput() {
    static Inlet* inlet;
    if (!inlet) {
        inlet = new Inlet("stdin");
        inlet->attach(STDIN_FILENO);
    }
    return *inlet;
}

void DationDevice::requireSize(size_t size, size_t expected) const {
    if (size != expected)
        induceHere(sig::DationParamSignal, "`%s` transfers %zu bytes, but the item has %zu", name(), expected,
                   size);
}

void Channel::seek(int64_t) { induceHere(sig::PositioningFailedSignal, "the device cannot seek"); }
int64_t Channel::size() {
    induceHere(sig::NoEOFDationSignal, "only a file on a `Disc` has the position `EOF`");
}
void Channel::send(const char*, size_t) {
    induceHere(sig::DationNotSupportedSignal, "the device has no `SEND`");
}
void Channel::take(char*, size_t) { induceHere(sig::DationNotSupportedSignal, "the device has no `TAKE`"); }

} // namespace pearlrt
