// Disc, and the LogFile on it (9.2, 9.3).

#include "streams.hpp"

#include "../io/dation.hpp"
#include "../kernel/explorer.hpp"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

namespace pearlrt {
namespace {

int openFolder(const char* path) {
    if (explorer)
        mkdir(path = explorer->scratchPath(path), 0700);
    return ::open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

class Disc final : public DationDevice {
public:
    explicit Disc(const ElementInfo& element) : DationDevice(element) {
        supportedArguments = by::Old | by::New | by::Can | by::Idf;
        if (folder < 0)
            refuse("cannot use the folder `%s`: %s", text(0), strerror(errno));
    }

    Channel& open(const OpenRequest& request) override;

    const int folder = openFolder(text(0));
    int64_t openFiles = 0;
};

/// The path of a file below its folder, or null if `name` names none or could leave the folder.
const char* pathInFolder(const char* name) {
    name += strspn(name, "/");
    for (const char* part = name; *part; part += strspn(part, "/")) {
        const size_t length = strcspn(part, "/");
        if (length == 2 && strncmp(part, "..", 2) == 0)
            return nullptr;
        part += length;
    }
    return *name ? name : nullptr;
}

/// One of the places that a Disc has for open files.
class Slot {
public:
    Slot(Disc& owner, const char* filePath) : disc(owner), path(resize<char>(nullptr, strlen(filePath) + 1)) {
        strcpy(path, filePath);
        ++disc.openFiles;
    }

    Slot(const Slot&) = delete;

    ~Slot() {
        --disc.openFiles;
        free(path);
    }

    /// Returns 0 or an error number. Another dation may have removed the file before.
    int remove() const { return unlinkat(disc.folder, path, 0) == 0 || errno == ENOENT ? 0 : errno; }

private:
    Disc& disc;
    char* const path;
};

/// A terminal, pipe or other special file in the folder.
class SpecialFile final : public Stream {
public:
    SpecialFile(Disc& disc, const char* path, int opened, const char* name)
        : Stream(opened, name), slot(disc, path) {}

    int release(bool removes) override {
        const int error = removes ? slot.remove() : 0;
        const int closeError = Stream::release(removes);
        return error ? error : closeError;
    }

private:
    Slot slot;
};

class File;

struct OpenFile : Link<OpenFile> {
    File* file;
};

List<OpenFile> allOpenFiles;

/// A file that can seek. Its one buffer serves either the sink or the source. Of several channels on
/// the same file only one has an open window, so that each sees what the others have written.
class File final : public Channel, Sink, Source {
public:
    File(Disc& disc, const char* path, int opened, const struct stat& status, const DationInfo& dation)
        : Sink(dation.name), slot(disc, path), lock(dation.dation->state->lock), descriptor(opened),
          device(status.st_dev), inode(status.st_ino) {
        sink = this;
        source = this;
        isPrivate = true;
        closeWindows();
        for (OpenFile& other : allOpenFiles)
            if (isSameAs(*other.file))
                isPrivate = other.file->isPrivate = false;
        entry.file = this;
        allOpenFiles.add(entry);
    }

    /// Waits for a statement that was pre-empted while its dation had this file to itself (8.2). One whose
    /// task has been suspended may never end.
    static void awaitStatementOn(int folder, const char* path) {
        struct stat status;
        for (OpenFile& other : allOpenFiles) {
            File& file = *other.file;
            if (file.lock.owner && file.lock.owner->state == State::Ready &&
                fstatat(folder, path, &status, 0) == 0 && status.st_dev == file.device &&
                status.st_ino == file.inode) {
                const Hold turn(file.lock);
                return;
            }
        }
    }

    void seek(int64_t target) override {
        ended = false;
        if (target >= offset && target - offset < Source::end - buffer) {
            Source::cursor = buffer + (target - offset);
        } else if (Source::end != buffer || target != offset + (Sink::cursor - buffer)) {
            settle();
            readSize = target == offset ? readSize : smallestRead;
            offset = target;
        }
    }

    int64_t size() override {
        settleAll();
        const off_t fileEnd = lseek(descriptor, 0, SEEK_END);
        if (fileEnd < 0)
            induceHere(sig::PositioningFailedSignal, "cannot find the end of `%s`: %s", name,
                       strerror(errno));
        return fileEnd;
    }

    int release(bool removes) override {
        settle();
        int cause = error;
        if (::close(descriptor) != 0 && !cause)
            cause = errno;
        if (removes)
            cause = slot.remove();
        entry.unlist();
        File* remaining = nullptr;
        size_t others = 0;
        for (OpenFile& other : allOpenFiles) {
            if (isSameAs(*other.file)) {
                remaining = other.file;
                ++others;
            }
        }
        if (others == 1)
            remaining->isPrivate = true;
        delete this;
        return cause;
    }

private:
    /// Reading starts small after a seek, which suits random access.
    static constexpr size_t smallestRead = 512;

    bool isSameAs(const File& other) const { return device == other.device && inode == other.inode; }

    void closeWindows() { Source::cursor = Source::end = Sink::cursor = Sink::end = buffer; }

    /// Writes the buffer or forgets it. `offset` is then the position.
    void settle() {
        const size_t pending = size_t(Sink::cursor - buffer);
        for (size_t done = 0; done < pending;) {
            const long written = pwrite(descriptor, buffer + done, pending - done, offset + int64_t(done));
            if (written <= 0) {
                error = written < 0 ? errno : ENOSPC;
                break;
            }
            done += size_t(written);
        }
        offset += int64_t(pending) + (Source::cursor - buffer);
        closeWindows();
    }

    void settleAll() {
        if (isPrivate)
            return settle();
        for (OpenFile& other : allOpenFiles)
            if (isSameAs(*other.file))
                other.file->settle();
    }

    void drain() override {
        if (Sink::cursor != buffer)
            settle();
    }

    void flush(int failure) override {
        drain();
        checkError(failure);
    }

    void makeRoom() override {
        settleAll();
        checkError(sig::WritingFailedSignal);
        Sink::end = buffer + sizeof buffer;
    }

    bool extend() override {
        const size_t kept = available();
        settleAll();
        checkError(sig::WritingFailedSignal);
        const size_t wanted = kept + readSize < sizeof buffer ? kept + readSize : sizeof buffer;
        readSize = readSize < sizeof buffer ? 4 * readSize : readSize;
        const long count = pread(descriptor, buffer, wanted, offset);
        if (count < 0)
            induceHere(sig::ReadingFailedSignal, "cannot read from `%s`: %s", name, strerror(errno));
        Source::end = buffer + count;
        return size_t(count) > kept;
    }

    Slot slot;
    OpenFile entry;
    Lock& lock;
    const int descriptor;
    const dev_t device;
    const ino_t inode;
    /// Where in the file the buffer begins.
    int64_t offset = 0;
    size_t readSize = 8 * smallestRead;
    char buffer[2 * lookAhead];
};

int openFile(int folder, const char* path, const OpenRequest& request, unsigned mode) {
    int flags = O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
    if (!request.writes())
        return openat(folder, path, flags | O_RDONLY);
    flags |= mode == by::New ? O_CREAT | O_EXCL : mode == by::Any ? O_CREAT : 0;
    // `EOF` may have to count the lines of a file that is only written.
    const int descriptor = openat(folder, path, flags | O_RDWR, 0666);
    return descriptor < 0 && errno == EACCES && !request.reads()
               ? openat(folder, path, flags | O_WRONLY, 0666)
               : descriptor;
}

int openNewFile(int folder, Text& name, const OpenRequest& request) {
    for (long long time = currentUnixTime();; ++time) {
        name = Text();
        name.add("AutoFile%lld.%06lld", time / second, time % second);
        const int descriptor = openFile(folder, name.data(), request, by::New);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

Channel& Disc::open(const OpenRequest& request) {
    Text madeName;
    const char* const path = request.name ? pathInFolder(request.name) : madeName.data();
    if (!path)
        induceHere(sig::DationParamSignal, "the `IDF` name '%s' names no file inside `%s`", request.name,
                   text(0));
    if (request.name)
        File::awaitStatementOn(folder, path);
    if (openFiles >= number(1))
        induceHere(sig::OpenFailedSignal, "`%s` allows only %lld open at a time", name(),
                   (long long)number(1));
    if (explorer && request.name)
        explorer->borrow(text(0), path);
    const int descriptor =
        request.name ? openFile(folder, path, request, request.mode) : openNewFile(folder, madeName, request);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0 || S_ISDIR(status.st_mode)) {
        const int cause = descriptor < 0 ? errno : EISDIR;
        if (descriptor >= 0)
            ::close(descriptor);
        induceHere(sig::OpenFailedSignal, "cannot open '%.100s' in `%s`: %s", path, text(0), strerror(cause));
    }
    if (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode))
        return *new File(*this, path, descriptor, status, request.dation);
    return *new SpecialFile(*this, path, descriptor, request.dation.name);
}

class LogFile final : public Device, public LogTarget {
public:
    explicit LogFile(const ElementInfo& element) : Device(element), outlet(text(0)) {
        const char* const path = pathInFolder(text(0));
        if (!path)
            refuse("`%s` names no file inside the folder", text(0));
        if (explorer)
            explorer->borrow(provider<Disc>().text(0), path);
        const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
        const int descriptor = openat(provider<Disc>().folder, path, flags, 0666);
        if (descriptor < 0)
            refuse("cannot open `%s`: %s", path, strerror(errno));
        outlet.attach(descriptor);
    }

    Outlet& logOutlet() override { return outlet; }

private:
    Outlet outlet;
};

} // namespace

Device* makeDisc(const ElementInfo& info) { return new Disc(info); }
Device* makeLogFile(const ElementInfo& info) { return new LogFile(info); }

} // namespace pearlrt
