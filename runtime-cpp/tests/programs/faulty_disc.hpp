// System calls on files that are short, slow or fail on demand. The linker sends the runtime's calls here.
#pragma once

#include <atomic>
#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

namespace disc {

/// The kinds of calls.
enum Call { None, Open, Read, Write, Close, Remove };

/// Whether calls are cut short, interrupted and delayed at random, none of which may change a result.
inline std::atomic<bool> isErratic;

/// Every call of this kind fails.
inline std::atomic<Call> failing;

/// The next call of this kind lasts until `goesOn` is posted.
inline std::atomic<Call> stalling;
inline std::atomic<bool> hasStalled;
inline sem_t goesOn;

inline std::atomic<uint64_t> dice;

inline uint64_t roll(uint64_t limit) {
    const uint64_t bits = dice += 0x9E3779B97F4A7C15;
    return ((bits ^ bits >> 29) * 0xBF58476D1CE4E5B9 >> 32) % limit;
}

/// Sets errno and returns false if the call is to fail.
inline bool begin(Call call) {
    if (Call expected = call; stalling.compare_exchange_strong(expected, None)) {
        hasStalled = true;
        while (sem_wait(&goesOn) != 0) {
        }
    }
    if (isErratic && roll(16) == 0)
        usleep(useconds_t(roll(1500)));
    errno = failing == call ? EIO : EINTR;
    return failing != call && !(isErratic && (call == Read || call == Write) && roll(8) == 0);
}

inline size_t shortened(size_t size) {
    return isErratic && roll(2) ? 1 + roll(roll(2) ? size : (size + 99) / 100) : size;
}

} // namespace disc

extern "C" {
int __real_openat(int, const char*, int, int);
int __real_close(int);
int __real_unlinkat(int, const char*, int);
ssize_t __real_read(int, void*, size_t);
ssize_t __real_write(int, const void*, size_t);
ssize_t __real_pread(int, void*, size_t, off_t);
ssize_t __real_pwrite(int, const void*, size_t, off_t);
ssize_t __real_preadv2(int, const iovec*, int, off_t, int);

int __wrap_openat(int folder, const char* path, int flags, int mode) {
    return disc::begin(disc::Open) ? __real_openat(folder, path, flags, mode) : -1;
}

int __wrap_close(int descriptor) {
    const bool succeeds = disc::begin(disc::Close);
    __real_close(descriptor);
    return succeeds ? 0 : -1;
}

int __wrap_unlinkat(int folder, const char* path, int flags) {
    return disc::begin(disc::Remove) ? __real_unlinkat(folder, path, flags) : -1;
}

ssize_t __wrap_read(int descriptor, void* data, size_t size) {
    return disc::begin(disc::Read) ? __real_read(descriptor, data, disc::shortened(size)) : -1;
}

ssize_t __wrap_write(int descriptor, const void* data, size_t size) {
    return disc::begin(disc::Write) ? __real_write(descriptor, data, disc::shortened(size)) : -1;
}

ssize_t __wrap_pread(int descriptor, void* data, size_t size, off_t offset) {
    return disc::begin(disc::Read) ? __real_pread(descriptor, data, disc::shortened(size), offset) : -1;
}

ssize_t __wrap_pwrite(int descriptor, const void* data, size_t size, off_t offset) {
    return disc::begin(disc::Write) ? __real_pwrite(descriptor, data, disc::shortened(size), offset) : -1;
}

/// The runtime uses this call only for data that are in memory.
ssize_t __wrap_preadv2(int descriptor, const iovec* parts, int, off_t offset, int flags) {
    errno = EAGAIN;
    if (disc::failing == disc::Read || disc::stalling == disc::Read || (disc::isErratic && disc::roll(2)))
        return -1;
    const iovec part{parts->iov_base, disc::shortened(parts->iov_len)};
    return __real_preadv2(descriptor, &part, 1, offset, flags);
}
}
