#include "descriptors.hpp"

#include "file_identity.hpp"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pearl/base.hpp>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

namespace pearlrt::platform {
namespace {

long writeAll(int descriptor, int64_t offset, const char* data, size_t size) {
    for (size_t done = 0; done < size;) {
        const long count = offset == ownPosition
                               ? write(descriptor, data + done, size - done)
                               : pwrite(descriptor, data + done, size - done, offset + int64_t(done));
        if (count > 0)
            done += size_t(count);
        else if (count == 0 || errno != EINTR)
            return count == 0 ? -ENOSPC : -errno;
    }
    return long(size);
}

/// Returns how much of the file is left, or minus an error number.
int64_t cutAt(int descriptor, int64_t offset) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return -errno;
    while (S_ISREG(status.st_mode) && status.st_size > offset && ftruncate(descriptor, offset) != 0)
        if (errno != EINTR)
            return -errno;
    return S_ISREG(status.st_mode) && status.st_size < offset ? status.st_size : offset;
}

long append(int descriptor, const char* data, size_t size) {
    if (fcntl(descriptor, F_SETFL, O_APPEND) != 0)
        return -errno;
    const long result = writeAll(descriptor, ownPosition, data, size);
    // While the flag is set, Linux would append a write at an offset as well.
    fcntl(descriptor, F_SETFL, 0);
    return result;
}

} // namespace

Medium mediumOf(int descriptor) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return Medium::Other;
    if (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode))
        return Medium::File;
    if (S_ISSOCK(status.st_mode))
        return Medium::Socket;
    if (!S_ISFIFO(status.st_mode) && !isatty(descriptor))
        return Medium::Other;
    return fcntl(descriptor, F_GETFL) & O_NONBLOCK ? Medium::Stream : Medium::BlockingStream;
}

bool isSameFile(int one, int other) {
    struct stat first, second;
    return fstat(one, &first) == 0 && fstat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           FileIdentity(first) == FileIdentity(second);
}

int privateDescriptor(int standard) {
    // The shell shares the flags of a standard descriptor, so O_NONBLOCK needs a description of our own.
    // Opening the master side of a pseudo-terminal again would make a new one.
    const Medium medium = mediumOf(standard);
    if ((medium != Medium::Stream && medium != Medium::BlockingStream) || ptsname(standard))
        return standard;
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", standard);
    const int own = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    return own >= 0 ? own : standard;
}

int createFile(const char* path) {
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
    return descriptor >= 0 ? descriptor : -errno;
}

long readSome(int descriptor, Medium medium, char* data, size_t most, int64_t patience) {
    pollfd input{descriptor, POLLIN, 0};
    if (medium != Medium::Stream && ::poll(&input, 1, int(patience / millisecond)) <= 0)
        return -EAGAIN;
    const long count = read(descriptor, data, most);
    return count >= 0 ? count : errno == EINTR ? -EAGAIN : -errno;
}

long writeSome(int descriptor, Medium medium, const char* data, size_t size) {
    if (medium == Medium::BlockingStream) {
        if (!awaitRoom(descriptor, 0))
            return 0;
        size = size < PIPE_BUF ? size : PIPE_BUF;
    }
    const long count = medium == Medium::Socket ? send(descriptor, data, size, MSG_DONTWAIT | MSG_NOSIGNAL)
                                                : write(descriptor, data, size);
    return count >= 0 ? count : errno == EAGAIN || errno == EINTR ? 0 : -errno;
}

bool awaitRoom(int descriptor, int64_t duration) {
    pollfd room{descriptor, POLLOUT, 0};
    return ::poll(&room, 1, int(duration / millisecond)) > 0;
}

bool meansNoReader(int error, Medium medium) {
    // A terminal that has hung up gives EIO, and an output that was closed from the start EBADF.
    return medium != Medium::File &&
           (error == EPIPE || error == ECONNRESET || error == EIO || error == EBADF);
}

long writeFile(const Writing& writing) {
    if (writing.manner == Writing::Appending)
        return append(writing.descriptor, writing.data, writing.size);
    // Cutting comes first, so that no reader finds the new text in front of an old tail.
    const int64_t left =
        writing.manner == Writing::Overwriting ? 0 : cutAt(writing.descriptor, writing.offset);
    if (left < 0)
        return long(left);
    const int64_t offset = writing.manner == Writing::Continuing ? left : writing.offset;
    return writeAll(writing.descriptor, offset, writing.data, writing.size);
}

long readFile(int descriptor, int64_t offset, char* data, size_t least, size_t most) {
    size_t done = 0;
    while (done < least) {
        const long count = offset == ownPosition
                               ? read(descriptor, data + done, most - done)
                               : pread(descriptor, data + done, most - done, offset + int64_t(done));
        if (count == 0)
            break;
        if (count > 0)
            done += size_t(count);
        else if (errno != EINTR)
            return -errno;
    }
    return long(done);
}

size_t readCached([[maybe_unused]] int descriptor, [[maybe_unused]] int64_t offset,
                  [[maybe_unused]] char* data, [[maybe_unused]] size_t most) {
#ifdef RWF_NOWAIT
    const iovec room{data, most};
    if (const long count = preadv2(descriptor, &room, 1, offset, RWF_NOWAIT); count > 0)
        return size_t(count);
#endif
    return 0;
}

bool captureStdout([[maybe_unused]] void (*take)(const char*, size_t)) {
    fflush(stdout);
    bool isCaptured = false;
#ifdef __GLIBC__
    // Elsewhere `stdout` is a constant.
    static const auto taker = take;
    cookie_io_functions_t functions = {};
    functions.write = [](void*, const char* data, size_t size) {
        taker(data, size);
        return ssize_t(size);
    };
    if (FILE* const stream = fopencookie(nullptr, "w", functions)) {
        stdout = stream;
        isCaptured = true;
    }
#endif
    setvbuf(stdout, nullptr, _IONBF, 0);
    return isCaptured;
}

} // namespace pearlrt::platform
