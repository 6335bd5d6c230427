// Disc, and the LogFile on it (9.2, 9.3).

#include "file.hpp"
#include "named_pipes.hpp"
#include "streams.hpp"

#include "../kernel/explorer.hpp"

#include <fcntl.h>

namespace pearlrt {
namespace {

int openFolder(const char* path) {
    if (explorer)
        mkdir(path = explorer->scratchPath(path), 0700);
    return ::open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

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

/// A name in a folder that is in use. Its queue keeps the opening and removing of it in order.
struct Path : Link<Path> {
    Path(int inFolder, const char* name)
        : folder(inFolder), text(strcpy(resize<char>(nullptr, strlen(name) + 1), name)) {}
    Path(const Path&) = delete;
    ~Path() { free(text); }

    const int folder;
    char* const text;
    JobQueue queue;
    size_t uses = 0;
};

/// Keeps a `Path` alive.
class PathUse {
public:
    explicit PathUse(Path& used) : path(used) { ++path.uses; }
    PathUse(const PathUse& other) : PathUse(other.path) {}

    ~PathUse() {
        if (--path.uses == 0) {
            path.unlist();
            delete &path;
        }
    }

    Path* operator->() const { return &path; }

private:
    Path& path;
};

Job& makeClosing(const PathUse& path, int descriptor) {
    return *new Call([path, descriptor] { return ::close(descriptor) == 0 ? 0 : -errno; });
}

/// Its result is the descriptor.
struct Opening final : Job {
    Opening(Path& opened, const OpenRequest& request, unsigned openMode)
        : path(opened), mode(openMode), reads(request.reads()), writes(request.writes()) {}

    ~Opening() override {
        if (result >= 0 && !isTaken)
            path->queue.submit(makeClosing(path, int(result)), Caller::Other);
    }

    int openWith(int access) const {
        const int creation = !writes ? 0 : mode == by::New ? O_CREAT | O_EXCL : mode == by::Any ? O_CREAT : 0;
        return openat(path->folder, path->text, access | creation | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    }

    int openDescriptor() {
        if (reads)
            return openWith(writes ? O_RDWR : O_RDONLY);
        // A writer that could also read would be the other end of its own pipe.
        if (fstatat(path->folder, path->text, &status, 0) == 0 && S_ISFIFO(status.st_mode))
            return openWith(O_WRONLY);
        // `EOF` may have to count the lines of a file that is only written.
        const int descriptor = openWith(O_RDWR);
        return descriptor < 0 && errno == EACCES ? openWith(O_WRONLY) : descriptor;
    }

    int64_t perform() override {
        const int descriptor = openDescriptor();
        if (descriptor < 0)
            return -errno;
        const int error = fstat(descriptor, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? EISDIR : 0;
        if (error)
            ::close(descriptor);
        return error ? -error : descriptor;
    }

    bool lacksReader() const { return result == -ENXIO && S_ISFIFO(status.st_mode); }

    const PathUse path;
    const unsigned mode;
    const bool reads, writes;
    struct stat status = {};
    /// Whether a channel owns the descriptor.
    bool isTaken = false;
};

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

private:
    Path& pathOf(const char* name);
    Channel* tryToOpen(const char* name, const OpenRequest& request);
    Channel& makeChannel(Opening& opening, const OpenRequest& request);

    List<Path> paths;
};

/// One of the places that a Disc has for open files. It ends the use of a channel in the way that all share.
struct Slot {
    Disc& disc;
    const PathUse path;
    const char* const dation;
    const FileIdentity identity;

    /// `submit` sets `closing` going, which may delete this object. Otherwise like `Channel::release`.
    template <class Submit>
    int release(Job& closing, Submit submit, bool removes, Caller caller) {
        --disc.openFiles;
        const char* const name = dation;
        const bool waits = caller == Caller::Statement;
        Job* const removal = removes ? &makeRemoval() : nullptr;
        const Retained retainedRemoval(removal), retainedClosing(waits ? &closing : nullptr);
        if (removal)
            path->queue.submit(*removal, caller);
        submit();
        if (!waits)
            return 0;
        const int64_t closed = closing.await("the closing of", name);
        // What is lost of a file that is removed does not matter.
        return -int(removal ? removal->await("the disc to remove", name) : closed);
    }

    /// The file may have been removed before, or have given its name to another one, which must stay.
    Job& makeRemoval() const {
        return *new Call([path = path, identity = identity] {
            struct stat named;
            if (fstatat(path->folder, path->text, &named, 0) == 0 && !(FileIdentity(named) == identity))
                return 0;
            return unlinkat(path->folder, path->text, 0) == 0 || errno == ENOENT ? 0 : -errno;
        });
    }
};

class OrdinaryFile final : public File {
public:
    OrdinaryFile(const Slot& place, const Opening& opening, const DationInfo& dation)
        : File(int(opening.result), opening.status, dation), slot(place) {}

    int release(bool removes, Caller caller) override {
        Job& closing = makeClosing(caller);
        return slot.release(
            closing, [&] { submitClosing(closing, caller); }, removes, caller);
    }

private:
    Slot slot;
};

/// A terminal, pipe or other special file in the folder.
class SpecialFile final : public Stream, public Link<SpecialFile> {
public:
    SpecialFile(const Slot& place, const Opening& opening, const DationInfo& dation)
        : Stream(int(opening.result), dation), slot(place),
          directions(dation.attributes & (is::In | is::Out)) {
        if (S_ISFIFO(opening.status.st_mode))
            pipes.add(*this);
        updateUrgency();
    }

    ~SpecialFile() {
        unlist();
        updateUrgency();
    }

    void awaitWriter() {
        while (!named_pipes::hasWriter(inlet, descriptor))
            named_pipes::awaitOtherEnd(Urgency::External, inlet.name);
    }

    /// Closing a serial line takes until it has sent all its bytes.
    int release(bool removes, Caller caller) override {
        Job& closing = makeClosing(slot.path, descriptor);
        const auto submit = [&] {
            outlet.attach(-1);
            slot.path->queue.submit(closing, caller);
            delete this;
        };
        return slot.release(closing, submit, removes, caller);
    }

private:
    /// A pipe with both ends in the program does not hold up virtual time.
    void updateUrgency() const {
        bool hasReader = false, hasWriter = false;
        for (const SpecialFile& end : pipes) {
            hasReader |= end.slot.identity == slot.identity && end.directions == is::In;
            hasWriter |= end.slot.identity == slot.identity && end.directions == is::Out;
        }
        for (SpecialFile& end : pipes)
            if (end.slot.identity == slot.identity)
                end.inlet.urgency = end.outlet.urgency =
                    hasReader && hasWriter ? Urgency::Internal : Urgency::External;
    }

    inline static List<SpecialFile> pipes;

    Slot slot;
    const unsigned directions;
};

Path& Disc::pathOf(const char* name) {
    for (Path& path : paths)
        if (strcmp(path.text, name) == 0)
            return path;
    Path& path = *new Path(folder, name);
    paths.add(path);
    return path;
}

Channel& Disc::makeChannel(Opening& opening, const OpenRequest& request) {
    opening.isTaken = true;
    ++openFiles;
    const Slot slot{*this, opening.path, request.dation.name, FileIdentity(opening.status)};
    if (S_ISREG(opening.status.st_mode) || S_ISBLK(opening.status.st_mode))
        return *new OrdinaryFile(slot, opening, request.dation);
    return *new SpecialFile(slot, opening, request.dation);
}

/// Null if it is worth another try: a made-up name was taken, or a pipe had no reader.
Channel* Disc::tryToOpen(const char* name, const OpenRequest& request) {
    Opening& opening = *new Opening(pathOf(name), request, request.name ? request.mode : by::New);
    const Retained retained(&opening);
    const int64_t descriptor = opening.path->queue.run(opening, "the disc to open", request.dation.name);
    if (descriptor == -EEXIST && !request.name)
        return nullptr;
    const bool isPipe = S_ISFIFO(opening.status.st_mode);
    const int error = descriptor < 0 && !opening.lacksReader() ? int(-descriptor)
                      : isPipe && !named_pipes::prepare()      ? errno
                                                               : 0;
    if (error)
        induceHere(sig::OpenFailedSignal, "cannot open '%.100s' in `%s`: %s", name, text(0), strerror(error));
    if (descriptor < 0) {
        named_pipes::awaitOtherEnd(Urgency::External, request.dation.name);
        return nullptr;
    }
    Channel& channel = makeChannel(opening, request);
    if (isPipe)
        named_pipes::announceEnd();
    if (isPipe && !request.writes()) {
        Undo giveUp([&channel] { channel.release(false, Caller::Other); });
        static_cast<SpecialFile&>(channel).awaitWriter();
        giveUp.dismiss();
    }
    return &channel;
}

Channel& Disc::open(const OpenRequest& request) {
    const char* const path = request.name ? pathInFolder(request.name) : nullptr;
    if (request.name && !path)
        induceHere(sig::DationParamSignal, "the `IDF` name '%s' names no file inside `%s`", request.name,
                   text(0));
    if (openFiles >= number(1))
        induceHere(sig::OpenFailedSignal, "`%s` allows only %lld open at a time", name(),
                   (long long)number(1));
    if (explorer && path)
        explorer->borrow(text(0), path);
    // The place is reserved while the task waits.
    ++openFiles;
    const Undo endReservation([this] { --openFiles; });
    for (long long time = currentUnixTime();; ++time) {
        Text madeName;
        madeName.add("AutoFile%lld.%06lld", time / second, time % second);
        if (Channel* const channel = tryToOpen(path ? path : madeName.data(), request))
            return *channel;
    }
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
