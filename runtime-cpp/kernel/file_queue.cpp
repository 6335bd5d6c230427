#include "file_queue.hpp"

namespace pearlrt {
namespace {

/// A backlog of this size is worth waking a worker for.
constexpr size_t batchBytes = 32 << 10;

/// Looking through more writes than this takes longer than waiting for them.
constexpr size_t mostCompared = 512;

} // namespace

class FileQueue::WriteJob final : public Job, public Link<WriteJob> {
public:
    WriteJob(FileQueue& owner, const platform::Writing& original, int& errorNumber)
        : writing(original), file(owner), error(errorNumber), copy(resize<char>(nullptr, original.size)) {
        writing.data = static_cast<char*>(memcpy(copy, original.data, original.size));
        file.writes.add(*this);
        file.backlogBytes += sizeof *this + writing.size;
    }

    platform::Writing writing;

private:
    ~WriteJob() override { free(copy); }

    int64_t perform() override { return platform::writeFile(writing); }

    void conclude() override {
        unlist();
        file.backlogBytes -= sizeof *this + writing.size;
        if (result < 0)
            error = int(-result);
    }

    FileQueue& file;
    int& error;
    char* const copy;
};

void FileQueue::write(const platform::Writing& writing, int& error, Caller caller) {
    // This way needs no memory, so that it also works after a crash.
    if (worksAtOnce(caller)) {
        if (const long result = platform::writeFile(writing); result < 0)
            error = int(-result);
        return;
    }
    add(*new WriteJob(*this, writing, error));
    if (backlogBytes >= batchBytes)
        start();
}

void FileQueue::awaitWrites(const char* name) {
    if (writes.isEmpty())
        return;
    Job& last = writes.newest();
    const Retained retained(&last);
    last.await("the disc to take the output of", name);
}

bool FileQueue::mayChange(int64_t offset, size_t size) const {
    size_t compared = 0;
    for (const WriteJob& job : writes) {
        const platform::Writing& writing = job.writing;
        if (++compared > mostCompared || writing.manner != platform::Writing::Overwriting ||
            (writing.offset < offset + int64_t(size) && offset < writing.offset + int64_t(writing.size)))
            return true;
    }
    return false;
}

} // namespace pearlrt
