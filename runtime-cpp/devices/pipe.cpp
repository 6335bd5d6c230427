// Pipe and PipeNBR (9.2).

#include "../platform/file_identity.hpp"
#include "named_pipes.hpp"
#include "streams.hpp"

#include "../kernel/explorer.hpp"

#include <fcntl.h>
#include <sys/stat.h>

namespace pearlrt {
namespace {

/// All user dations of one direction share a descriptor and a buffer.
class Pipe final : public DationDevice {
public:
    explicit Pipe(const ElementInfo& element) : DationDevice(element) {
        supportedArguments = by::Old;
        if ((explorer || !says("OLD")) && mkfifo(path, 0666) != 0 && (errno != EEXIST || says("NEW")))
            refuse("cannot create the pipe `%s`: %s", path, strerror(errno));
        if (stat(path, &status) != 0)
            refuse("cannot use the pipe `%s`: %s", path, strerror(errno));
        if (!S_ISFIFO(status.st_mode))
            refuse("`%s` exists, but is no named pipe", path);
        if (!named_pipes::prepare())
            refuse("cannot create a timer: %s", strerror(errno));
        inlet.mayStarve = says("NBR");
        reading.source = &inlet;
        writing.sink = &outlet;
        if (!heldOpen)
            return;
        if ((reading.descriptor = writing.descriptor = ::open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0)
            refuse("cannot open the pipe `%s`: %s", path, strerror(errno));
        inlet.attach(reading.descriptor);
        outlet.attach(writing.descriptor);
    }

    Channel& open(const OpenRequest& request) override {
        if (request.reads() && request.writes())
            induceHere(sig::DationParamSignal, "`%s` is `INOUT`, but a dation on a pipe is `IN` or `OUT`",
                       request.dation.name);
        if (reading.users + writing.users >= number(1))
            induceHere(sig::OpenFailedSignal, "`%s` allows only %lld open at a time", name(),
                       (long long)number(1));
        inlet.urgency = outlet.urgency = hasBothEndsInProgram() ? Urgency::Internal : Urgency::External;
        (request.reads() ? inlet.name : outlet.name) = request.dation.name;
        End& end = request.reads() ? reading : writing;
        ++end.users;
        Undo giveUp([&end] { end.release(false, Caller::Other); });
        while (!(request.reads() ? connectReader(request.dation) : connectWriter()))
            named_pipes::awaitOtherEnd(inlet.urgency, name());
        giveUp.dismiss();
        return end;
    }

    void finish(int& exitStatus) override {
        DationDevice::finish(exitStatus);
        if (says("CAN"))
            unlink(path);
    }

private:
    struct End final : Channel {
        explicit End(Pipe& owner) : pipe(owner) { prompt = true; }

        /// A task at the other end goes on at once, and not when the scheduler next happens to look.
        void afterStatement() override {
            if (pipe.inlet.urgency == Urgency::Internal && Watch::serveReady())
                dispatch();
        }

        int release(bool, Caller) override {
            if (--users > 0 || pipe.heldOpen || descriptor < 0)
                return 0;
            if (sink)
                pipe.outlet.attach(-1);
            ::close(descriptor);
            descriptor = -1;
            Watch::serveReady();
            return 0;
        }

        Pipe& pipe;
        int descriptor = -1;
        int64_t users = 0;
    };

    /// No allowed word is a part of another.
    bool says(const char* word) const { return strstr(text(2), word); }

    bool hasBothEndsInProgram() const {
        unsigned directions = 0;
        for (Device& device : all())
            if (const Pipe* pipe = dynamic_cast<Pipe*>(&device))
                if (FileIdentity(pipe->status) == FileIdentity(status))
                    directions |= pipe->usedDirections;
        return directions == (is::In | is::Out);
    }

    /// Returns false if a writer finds no reader.
    bool openEnd(End& end, int access) {
        end.descriptor = ::open(path, access | O_NONBLOCK | O_CLOEXEC);
        if (end.descriptor < 0 && errno != ENXIO)
            induceHere(sig::OpenFailedSignal, "cannot open the pipe `%s`: %s", path, strerror(errno));
        if (end.descriptor >= 0)
            named_pipes::announceEnd();
        return end.descriptor >= 0;
    }

    bool connectWriter() {
        if (writing.descriptor < 0 && openEnd(writing, O_WRONLY))
            outlet.attach(writing.descriptor);
        return writing.descriptor >= 0;
    }

    bool connectReader(const DationInfo& dation) {
        if (reading.descriptor < 0 && openEnd(reading, O_RDONLY))
            inlet.attach(reading.descriptor);
        if (isLineText(dation))
            inlet.expectText();
        return heldOpen || named_pipes::hasWriter(inlet, reading.descriptor);
    }

    const char* const path = explorer ? explorer->scratchPath(text(0)) : text(0);
    const bool heldOpen = says("OPEN1");
    struct stat status;
    Inlet inlet{name()};
    Outlet outlet{name()};
    End reading{*this}, writing{*this};
};

} // namespace

Device* makePipe(const ElementInfo& info) { return new Pipe(info); }

} // namespace pearlrt
