// A file that can seek, as one user dation on a Disc has opened it (8.3, 8.4).
#pragma once

#include "../io/channel.hpp"
#include "../platform/file_identity.hpp"

namespace pearlrt {

struct SharedFile;

/// Its one buffer serves either the sink or the source. Of the channels on one file either any number have a
/// window for reading or one has a window for writing, so that each sees what the others have written.
class File : public Channel, Sink, Source, public Link<File> {
public:
    File(int opened, const struct stat& status, const DationInfo& dation);

    void beginStatement() final;
    void seek(int64_t target) final;
    int64_t size() final;
    void appendAt(int64_t fileEnd) final;

protected:
    virtual ~File();

    /// Has the rest written and the descriptor closed, and then this object deleted. The result of the job
    /// that does so also tells of a write that has failed. `submitClosing` sets it going.
    Job& makeClosing(Caller caller);
    void submitClosing(Job& closing, Caller caller);

private:
    struct Closing;

    void drain() final;
    void flush(int failure) final;
    void finish() final;
    void makeRoom() final;
    bool extend() final;

    size_t pending() const { return size_t(Sink::cursor - buffer); }
    size_t indivisibleTail() const;
    void write(size_t size, Caller caller);
    void settle(Caller caller = Caller::Statement);
    void giveWay(Caller caller);
    void settleWriter(Caller caller = Caller::Statement);
    void findOwnEnd();
    long read(size_t least, size_t most);

    SharedFile& shared;
    const Lock& dationLock;
    const int descriptor;
    const bool isDirect, isText, isBlockDevice;
    /// Whether output ends the file where it stops.
    bool cuts;

    char* buffer;
    size_t capacity;
    /// Where in the file the buffer begins.
    int64_t offset = 0;
    /// Whether other processes may have appended, so that the last output lies further on than `offset` says.
    bool isOffsetEstimated = false;
    /// How many of the pending bytes belong to earlier statements.
    size_t earlierBytes = 0;

    size_t readSize;
    /// The monotonic time at which the window was read, and whether this statement has yet to look at that.
    int64_t readAt = 0;
    bool mayBeStale = false;
};

} // namespace pearlrt
