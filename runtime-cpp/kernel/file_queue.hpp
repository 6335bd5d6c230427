// The jobs on one file. Writes are done behind their task's back, and reads come after them.
#pragma once

#include "../platform/descriptors.hpp"
#include "jobs.hpp"

#include <stdlib.h>

namespace pearlrt {

/// With more than so many bytes of output that the system has not yet taken, a writing task has to wait.
constexpr size_t fullBacklog = 4 << 20;

/// Reads as `platform::readFile` does, into memory of its own.
class ReadJob : public Job {
public:
    ReadJob(int fileDescriptor, int64_t from, size_t leastBytes, size_t mostBytes)
        : data(resize<char>(nullptr, mostBytes)), descriptor(fileDescriptor), offset(from), least(leastBytes),
          most(mostBytes) {}

    char* const data;

protected:
    ~ReadJob() override { free(data); }

private:
    int64_t perform() override { return platform::readFile(descriptor, offset, data, least, most); }

    const int descriptor;
    const int64_t offset;
    const size_t least, most;
};

class FileQueue : public JobQueue {
public:
    /// Takes a copy of the data, and never waits. If the write fails, its error number is stored in `error`,
    /// which must last until then. A small write lies until the queue is started.
    void write(const platform::Writing& writing, int& error, Caller caller);

    /// The memory that unfinished writes take.
    size_t backlog() const { return backlogBytes; }

    /// Blocks the executing task until all writes so far are done.
    void awaitWrites(const char* name);

    /// False if it is certain that no unfinished write changes these bytes of the file.
    bool mayChange(int64_t offset, size_t size) const;

private:
    class WriteJob;

    List<WriteJob> writes;
    size_t backlogBytes = 0;
};

} // namespace pearlrt
