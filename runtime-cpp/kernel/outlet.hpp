// Buffered output to one descriptor, in the order of its writers.
#pragma once

#include "file_queue.hpp"

namespace pearlrt {

/// Output to a descriptor that cannot seek, or need not. It never blocks the thread.
class Outlet final : public Sink, Watch {
public:
    explicit Outlet(const char* description) : Sink(description) {}
    ~Outlet();

    /// Writes to `fileDescriptor` from now on; -1 drops what is left. The caller closes descriptors. An
    /// outlet on a file lasts until the program ends.
    void attach(int fileDescriptor);

    void flush(int failure) override;
    void drain() override { handOver(Caller::Other); }

    /// Adds text where no task can wait, by growing the buffer. If that fills the backlog, the executing task
    /// waits at its next poll.
    void append(const char* data, size_t size);

    /// Keeps all that is in the buffer now, even if a task that waits to flush it is terminated.
    void commit() { committed = size_t(cursor - buffer); }

    /// Whether each statement must go out at once: for the reader of a terminal, pipe or socket, or to keep
    /// its order.
    bool isWatched() const {
        return hasOtherWriter || (medium != platform::Medium::File && medium != platform::Medium::Other);
    }

    /// Whether the C library writes to the same descriptor.
    bool hasOtherWriter = false;

    /// Whether a write has failed because nobody reads any more, and whether a statement has learnt of that.
    bool hasLostReader = false, hasInducedLoss = false;

    Urgency urgency = Urgency::External;

private:
    void makeRoom() override;
    void awaitBacklog() override;
    void finish() override;
    void ready() override { drain(); }
    void handOver(Caller caller);
    bool drainStream();
    void awaitEmpty();
    void reopenWindow(int failure);
    bool isEmpty() const { return cursor == buffer; }
    size_t backlog() const { return size_t(cursor - buffer) + file.backlog(); }

    int descriptor = -1;
    platform::Medium medium = platform::Medium::Other;
    /// Used only if the medium is a file.
    FileQueue file;
    char* buffer = nullptr;
    size_t capacity = 0;
    size_t sent = 0;
    size_t committed = 0;
    /// The tasks that are in `flush`.
    size_t waiters = 0;
};

Outlet& standardOutput();

/// The same outlet as `standardOutput` if both are one file, so that their lines keep their order.
Outlet& standardError();

} // namespace pearlrt
