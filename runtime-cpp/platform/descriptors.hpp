// Reading and writing descriptors. A function that can fail gives a count of bytes, or minus an error number.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pearlrt::platform {

constexpr int standardInput = 0, standardOutput = 1, standardError = 2;

/// What lies behind a descriptor.
enum class Medium {
    /// A regular file or a block device. Any call on it can block, and no poll tells beforehand.
    File,
    /// A terminal or pipe whose descriptor has O_NONBLOCK.
    Stream,
    /// One that lacks the flag, so that a write must be small and follow a poll.
    BlockingStream,
    Socket,
    /// Another device, such as `/dev/null`.
    Other,
};

Medium mediumOf(int descriptor);

/// Whether both are the same regular file.
bool isSameFile(int one, int other);

/// A descriptor for the same output as a standard one, which has O_NONBLOCK if that is possible.
int privateDescriptor(int standard);

/// Opens an empty file for writing, and gives its descriptor.
int createFile(const char* path);

/// Reads what a medium other than a file has within `patience`. EAGAIN stands for "nothing yet".
long readSome(int descriptor, Medium medium, char* data, size_t most, int64_t patience);

/// Writes what a medium other than a file takes at once, which may be nothing.
long writeSome(int descriptor, Medium medium, const char* data, size_t size);

/// Waits until the descriptor has room, but no longer than `duration`. Tells whether it has.
bool awaitRoom(int descriptor, int64_t duration);

/// Whether a write that fails with this error number shows that nobody will read any more.
bool meansNoReader(int error, Medium medium);

/// Stands for the descriptor's own position, in place of an offset.
constexpr int64_t ownPosition = -1;

/// One write to a file.
struct Writing {
    enum Manner {
        /// Replaces the bytes at the offset.
        Overwriting,
        /// Also drops all that lies behind them.
        Cutting,
        /// Cuts too, and leaves no hole if the file has become shorter than the offset.
        Continuing,
        /// Goes to the end of the file in one piece, wherever that is by then.
        Appending,
    };

    int descriptor;
    Manner manner;
    int64_t offset;
    const char* data;
    size_t size;
};

/// Can block. Writes all of the data, or fails.
long writeFile(const Writing& writing);

/// Can block. Reads `least` to `most` bytes, or fewer at the end of the file.
long readFile(int descriptor, int64_t offset, char* data, size_t least, size_t most);

/// Reads what the system has in memory. It gives 0 if that is nothing, for whatever reason.
size_t readCached(int descriptor, int64_t offset, char* data, size_t most);

/// Makes C's `stdout` unbuffered, and lets it hand everything to `take` if the C library allows that.
bool captureStdout(void (*take)(const char* data, size_t size));

} // namespace pearlrt::platform
