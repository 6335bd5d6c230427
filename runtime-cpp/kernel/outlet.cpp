#include "outlet.hpp"

#include "events.hpp"
#include "signals.hpp"
#include "waiting.hpp"

#include <errno.h>

namespace pearlrt {
namespace {

using platform::Medium;

constexpr size_t bufferBytes = 64 << 10;

/// Beyond this, output that cannot make its task wait holds up the program rather than be lost.
constexpr size_t largestBacklog = 16 * fullBacklog;

Outlet* makeStandard(int descriptor, const char* name) {
    Outlet* outlet = new Outlet(name);
    outlet->attach(platform::privateDescriptor(descriptor));
    return outlet;
}

} // namespace

Outlet::~Outlet() {
    unwatch();
    free(buffer);
}

void Outlet::attach(int fileDescriptor) {
    unwatch();
    descriptor = fileDescriptor;
    medium = platform::mediumOf(descriptor);
    if (!buffer)
        buffer = resize(buffer, capacity = bufferBytes);
    cursor = buffer;
    end = buffer + capacity;
    sent = committed = 0;
}

/// Returns false if something is left for later.
bool Outlet::drainStream() {
    while (buffer + sent < cursor) {
        const long written =
            platform::writeSome(descriptor, medium, buffer + sent, size_t(cursor - buffer) - sent);
        if (written == 0) {
            if (!Watch::isListed())
                watch(descriptor, POLLOUT, Urgency::Background);
            return false;
        }
        if (written < 0) {
            error = int(-written);
            hasLostReader = platform::meansNoReader(error, medium);
            break;
        }
        sent += size_t(written);
    }
    unwatch();
    return true;
}

void Outlet::handOver(Caller caller) {
    if (isEmpty())
        return;
    if (medium == Medium::File) {
        const size_t size = size_t(cursor - buffer);
        file.write({descriptor, platform::Writing::Overwriting, platform::ownPosition, buffer, size}, error,
                   caller);
        file.start();
    } else if (!drainStream()) {
        return;
    }
    sent = committed = 0;
    cursor = buffer;
    // A shut window makes the next writer learn of the failure, or wait for the disc.
    end = error || backlog() > fullBacklog ? buffer : buffer + capacity;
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

void Outlet::reopenWindow(int failure) {
    end = buffer + capacity;
    hasInducedLoss = hasLostReader;
    checkError(failure);
}

void Outlet::flush(int failure) {
    if (this == &standardError())
        drainAllBut(*this);
    handOver(Caller::Statement);
    if (!isEmpty())
        awaitEmpty();
    file.awaitWrites(name);
    reopenWindow(failure);
}

void Outlet::makeRoom() {
    if (medium != Medium::File)
        return flush(sig::WritingFailedSignal);
    handOver(Caller::Statement);
    awaitBacklog();
    reopenWindow(sig::WritingFailedSignal);
}

void Outlet::awaitBacklog() {
    for (; backlog() > fullBacklog; drain()) {
        if (medium == Medium::File)
            file.awaitWrites(name);
        else
            awaitDescriptor(descriptor, POLLOUT, urgency, "room in", name);
    }
}

void Outlet::finish() {
    for (drain(); !isEmpty(); drain()) {
        if (urgency != Urgency::External || !awaitLastOutput(descriptor, waiters == 0)) {
            error = EAGAIN;
            return attach(descriptor);
        }
    }
    if (file.backlog() != 0)
        JobQueue::awaitAll();
}

void Outlet::append(const char* data, size_t size) {
    if (size > size_t(buffer + capacity - cursor))
        drain();
    // Under virtual time holding up the program costs nothing, and a waiting task would change the order.
    if (backlog() > (isVirtualTime() ? fullBacklog : largestBacklog))
        finish();
    else if (backlog() > fullBacklog)
        makeTaskAwait(*this);
    const size_t used = size_t(cursor - buffer);
    if (used + size > capacity)
        buffer = resize(buffer, capacity = 2 * (used + size));
    memcpy(buffer + used, data, size);
    cursor = buffer + used + size;
    end = error ? cursor : buffer + capacity;
}

Outlet& standardOutput() {
    static Outlet* outlet = makeStandard(platform::standardOutput, "stdout");
    return *outlet;
}

Outlet& standardError() {
    static Outlet* outlet = platform::isSameFile(platform::standardOutput, platform::standardError)
                                ? &standardOutput()
                                : makeStandard(platform::standardError, "stderr");
    return *outlet;
}

} // namespace pearlrt
