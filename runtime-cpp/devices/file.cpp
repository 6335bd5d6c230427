#include "file.hpp"

#include "../io/dation.hpp"

#include <errno.h>
#include <unistd.h>

namespace pearlrt {

/// What all channels on one file have in common.
struct SharedFile : Link<SharedFile> {
    FileIdentity identity;
    List<File> channels;
    FileQueue queue;
    Lock lock{nullptr};
    /// The one channel that may have a window for writing, or null.
    File* writer = nullptr;
    /// Counts such windows.
    uint64_t writeWindows = 0;
};

namespace {

constexpr size_t bufferBytes = 2 * Source::lookAhead;

/// Reading starts small after a seek, which suits random access.
constexpr size_t smallestRead = 512;

/// A statement that positions itself uses nothing that was read longer ago than this.
constexpr Duration freshness = millisecond;

/// An appended line or statement goes to the file in one piece up to this size.
constexpr size_t largestPiece = 32 << 20;

List<SharedFile> sharedFiles;

SharedFile& sharedFileOf(const struct stat& status) {
    for (SharedFile& file : sharedFiles)
        if (file.identity == FileIdentity(status))
            return file;
    SharedFile& file = *new SharedFile;
    file.identity = FileIdentity(status);
    sharedFiles.add(file);
    return file;
}

} // namespace

struct File::Closing final : Job {
    explicit Closing(File& closed) : file(closed) {}

    int64_t perform() override { return ::close(file.descriptor) == 0 ? 0 : -errno; }

    void conclude() override {
        if (file.error)
            result = -file.error;
        if (result < 0 && !isRetained())
            reportLostOutput(file.name, int(-result));
        delete &file;
    }

    File& file;
};

File::File(int opened, const struct stat& status, const DationInfo& dation)
    : Sink(dation.name), shared(sharedFileOf(status)), dationLock(dation.dation->state->lock),
      descriptor(opened), isDirect(dation.attributes & is::Direct), isText(isLineText(dation)),
      isBlockDevice(S_ISBLK(status.st_mode)), cuts(!isDirect && !(dation.attributes & is::In)),
      buffer(resize<char>(nullptr, bufferBytes)), capacity(bufferBytes), readSize(8 * smallestRead) {
    sink = this;
    source = this;
    fileLock = &shared.lock;
    Source::cursor = Source::end = Sink::cursor = Sink::end = buffer;
    shared.channels.add(*this);
}

File::~File() {
    free(buffer);
    Link<File>::unlist();
    if (shared.writer == this)
        shared.writer = nullptr;
    if (shared.channels.isEmpty()) {
        shared.unlist();
        delete &shared;
    }
}

Job& File::makeClosing(Caller caller) {
    settle(caller);
    return *new Closing(*this);
}

void File::submitClosing(Job& closing, Caller caller) { shared.queue.submit(closing, caller); }

void File::beginStatement() {
    shared.lock.name = name;
    earlierBytes = pending();
    mayBeStale = true;
}

void File::seek(int64_t target) {
    ended = false;
    const bool isInWindow = isDirect && target >= offset && target - offset < Source::end - buffer;
    const bool isFresh = isInWindow && (!mayBeStale || platform::monotonicTime() - readAt < freshness);
    mayBeStale = false;
    if (isFresh) {
        Source::cursor = buffer + (target - offset);
    } else if (Source::end != buffer || target != offset + int64_t(pending()) || isAppending || cuts) {
        settle();
        readSize = target == offset && !isInWindow ? readSize : smallestRead;
        offset = target;
    }
    // A FORWARD dation seeks only to its end, or to go round a ring, whose older entries must stay.
    isAppending = isOffsetEstimated = isInLine = cuts = false;
}

int64_t File::size() {
    write(pending(), Caller::Statement);
    settleWriter();
    const int64_t found =
        shared.queue.run(*new Call([descriptor = descriptor, isBlockDevice = isBlockDevice]() -> int64_t {
            // Seeking would move the descriptor's own position, which `findOwnEnd` needs.
            struct stat status;
            const int64_t bytes = isBlockDevice                     ? lseek(descriptor, 0, SEEK_END)
                                  : fstat(descriptor, &status) == 0 ? status.st_size
                                                                    : -1;
            return bytes < 0 ? -errno : bytes;
        }),
                         "the disc to find the end of", name);
    if (found < 0)
        induceHere(sig::PositioningFailedSignal, "cannot find the end of `%s`: %s", name,
                   strerror(int(-found)));
    return found;
}

void File::appendAt(int64_t fileEnd) {
    seek(fileEnd);
    isAppending = !isBlockDevice;
}

/// The pending bytes that must not be appended without what follows them, or another process could get in
/// between: the start of a line of text, or else of a statement that is under way.
size_t File::indivisibleTail() const {
    if (!isAppending)
        return 0;
    if (!isText)
        return dationLock.owner ? pending() - earlierBytes : 0;
    const char* const lineEnd = static_cast<const char*>(memrchr(buffer, '\n', pending()));
    return lineEnd ? size_t(Sink::cursor - (lineEnd + 1)) : pending();
}

/// Hands the first `size` pending bytes to the queue, and keeps the rest.
void File::write(size_t size, Caller caller) {
    if (size == 0)
        return;
    // A line that was kept back comes after what others have written meanwhile.
    if (shared.writer != this)
        settleWriter(caller);
    using platform::Writing;
    const Writing::Manner manner = isAppending ? Writing::Appending
                                   : !cuts     ? Writing::Overwriting
                                   : isText    ? Writing::Continuing
                                               : Writing::Cutting;
    shared.queue.write({descriptor, manner, offset, buffer, size}, error, caller);
    memmove(buffer, buffer + size, pending() - size);
    Sink::cursor -= size;
    offset += int64_t(size);
    earlierBytes -= earlierBytes < size ? earlierBytes : size;
    isOffsetEstimated = isAppending && !isDirect;
    isInLine = false;
}

/// Writes the buffer or forgets it, and shuts the window. `offset` is then the position.
void File::settle(Caller caller) {
    write(pending(), caller);
    noteConsumed(buffer);
    offset += Source::cursor - buffer;
    Source::cursor = Source::end = Sink::end = buffer;
}

/// Like `settle`, for the sake of another channel, which must not tear what this one is appending.
void File::giveWay(Caller caller) {
    const size_t tail = indivisibleTail();
    if (tail == 0)
        return settle(caller);
    write(pending() - tail, caller);
    Sink::end = Sink::cursor;
}

void File::settleWriter(Caller caller) {
    if (shared.writer)
        shared.writer->giveWay(caller);
    shared.writer = nullptr;
}

void File::drain() {
    if (pending() != 0) {
        write(pending() - indivisibleTail(), Caller::Other);
        // The shut window makes the next writer learn of a failure, or wait for the disc.
        Sink::end = Sink::cursor;
    }
    shared.queue.start();
}

void File::flush(int failure) {
    settle();
    shared.queue.awaitWrites(name);
    checkError(failure);
}

void File::finish() {
    settle(Caller::Other);
    shared.queue.start();
    JobQueue::awaitAll();
}

void File::makeRoom() {
    write(pending() - (pending() < largestPiece ? indivisibleTail() : 0), Caller::Statement);
    Sink::end = Sink::cursor;
    while (shared.queue.backlog() > fullBacklog)
        shared.queue.awaitWrites(name);
    checkError(sig::WritingFailedSignal);
    // While this channel is the writer, no other has a window.
    if (shared.writer != this) {
        for (File& channel : shared.channels)
            channel.giveWay(Caller::Statement);
        shared.writer = this;
        ++shared.writeWindows;
    }
    if (const size_t kept = pending(); kept == capacity) {
        buffer = resize(buffer, capacity *= 2);
        Source::cursor = Source::end = buffer;
        Sink::cursor = buffer + kept;
    }
    Sink::end = buffer + capacity;
}

/// Input goes on behind the last output, wherever appending has put that.
void File::findOwnEnd() {
    const int64_t found = shared.queue.run(
        *new Call([descriptor = descriptor]() -> int64_t { return lseek(descriptor, 0, SEEK_CUR); }),
        "input from", name);
    offset = found > 0 ? found : offset;
    isOffsetEstimated = false;
}

/// Fills the buffer from `offset` on. Gives what `platform::readFile` does.
long File::read(size_t least, size_t most) {
    for (;;) {
        settleWriter();
        if (shared.queue.worksAtOnce(Caller::Statement))
            return platform::readFile(descriptor, offset, buffer, least, most);
        if (!shared.queue.mayChange(offset, most))
            if (const size_t count = platform::readCached(descriptor, offset, buffer, most); count >= least)
                return long(count);
        ReadJob& job = *new ReadJob(descriptor, offset, least, most);
        const Retained retained(&job);
        const uint64_t writeWindows = shared.writeWindows;
        const long count = long(shared.queue.run(job, "input from", name));
        // Others can have written meanwhile if this task was suspended.
        if (writeWindows != shared.writeWindows)
            continue;
        if (count > 0)
            memcpy(buffer, job.data, size_t(count));
        return count;
    }
}

bool File::extend() {
    const size_t kept = available();
    settle();
    checkError(sig::WritingFailedSignal);
    if (isOffsetEstimated)
        findOwnEnd();
    const bool mayHaveMark = isText && offset == 0;
    const size_t wanted = kept + readSize < bufferBytes ? kept + readSize : bufferBytes;
    readSize = readSize < bufferBytes ? 4 * readSize : readSize;
    long count = read(kept + 1 + (mayHaveMark ? byteOrderMarkSize : 0), wanted);
    if (count < 0)
        induceHere(sig::ReadingFailedSignal, "cannot read from `%s`: %s", name, strerror(int(-count)));
    if (mayHaveMark && size_t(count) >= byteOrderMarkSize &&
        memcmp(buffer, byteOrderMark, byteOrderMarkSize) == 0) {
        offset = byteOrderMarkSize;
        count -= long(byteOrderMarkSize);
        memmove(buffer, buffer + byteOrderMarkSize, size_t(count));
    }
    Source::end = buffer + count;
    readAt = platform::monotonicTime();
    mayBeStale = false;
    isAppending = isAppending && count == 0;
    return size_t(count) > kept;
}

} // namespace pearlrt
