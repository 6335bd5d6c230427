#include "inlet.hpp"

#include <errno.h>

namespace pearlrt {

struct Inlet::FileRead final : ReadJob {
    FileRead(Inlet& owner, size_t most)
        : ReadJob(owner.descriptor, platform::ownPosition, 1, most), inlet(owner) {}

    void conclude() override {
        if (inlet.listener)
            inlet.listener->fileHasAnswered();
    }

    Inlet& inlet;
};

void Inlet::attach(int fileDescriptor) {
    descriptor = fileDescriptor;
    medium = platform::mediumOf(descriptor);
    cursor = end = buffer;
    isAtStart = true;
    expectsMark = isInLine = false;
    undecided = 0;
}

/// Gives a count of bytes or minus an error number, as does the next. EAGAIN stands for "nothing yet".
long Inlet::readStream(char* data, size_t most) {
    // Under virtual time the order of tasks should not hang on which process of a pipeline starts first.
    const bool isInPipeline = isVirtualTime() && descriptor == platform::standardInput;
    return platform::readSome(descriptor, medium, data, most, isInPipeline ? 50 * millisecond : 0);
}

long Inlet::readFile(char* data, size_t most) {
    if (!reading) {
        if (file.worksAtOnce(Caller::Other))
            return platform::readFile(descriptor, platform::ownPosition, data, 1, most);
        if (const size_t count = platform::readCached(descriptor, platform::ownPosition, data, most))
            return long(count);
        reading = new FileRead(*this, most);
        reading->retain();
        file.add(*reading);
        file.start();
    }
    if (!reading->isDone())
        return -EAGAIN;
    // The room has only grown since the job was made.
    const long count = long(reading->result);
    if (count > 0)
        memcpy(data, reading->data, size_t(count));
    reading->drop();
    reading = nullptr;
    return count;
}

/// A serial line can deliver the mark byte by byte, so its first bytes are kept back until it is complete.
void Inlet::passMark() {
    const size_t size = available() < byteOrderMarkSize ? available() : byteOrderMarkSize;
    if (memcmp(buffer, byteOrderMark, size) != 0) {
        expectsMark = false;
    } else if (size == byteOrderMarkSize) {
        expectsMark = false;
        end -= size;
        memmove(buffer, buffer + size, available());
    } else {
        undecided = size;
        end = buffer;
    }
}

Inlet::Outcome Inlet::fetch() {
    noteConsumed(buffer);
    const size_t kept = available() + undecided;
    memmove(buffer, cursor, kept);
    end = buffer + available();
    cursor = buffer;
    char* const fresh = buffer + kept;
    const size_t room = sizeof buffer - kept;
    const long count = medium == platform::Medium::File ? readFile(fresh, room) : readStream(fresh, room);
    if (count < 0) {
        error = int(-count);
        return error == EAGAIN ? Outcome::Nothing : Outcome::Failure;
    }
    if (count == 0 && undecided == 0)
        return Outcome::End;
    char* last = dropsReturns ? fresh : fresh + count;
    for (const char* byte = fresh; dropsReturns && byte != fresh + count; ++byte)
        if (*byte != '\r')
            *last++ = *byte;
    end = last;
    undecided = 0;
    isAtStart = false;
    if (expectsMark && count != 0)
        passMark();
    else
        expectsMark = false;
    ++fetches;
    return Outcome::Data;
}

bool Inlet::extend() {
    // Another dation on the same device may fetch while this one waits.
    for (const uint64_t before = fetches; fetches == before;) {
        const Outcome outcome = fetch();
        if (outcome == Outcome::Failure)
            induceHere(sig::ReadingFailedSignal, "cannot read from `%s`: %s", name, strerror(error));
        if (outcome == Outcome::End || (outcome == Outcome::Nothing && mayStarve))
            return false;
        if (outcome == Outcome::Data)
            break;
        if (ReadJob* const job = reading) {
            const Retained retained(job);
            job->await("input from", name);
        } else {
            awaitDescriptor(descriptor, POLLIN, urgency, "input from", name);
        }
    }
    return true;
}

Inlet& standardInput() {
    static Inlet* inlet;
    if (!inlet) {
        inlet = new Inlet("stdin");
        inlet->attach(platform::standardInput);
        inlet->expectText();
    }
    return *inlet;
}

} // namespace pearlrt
