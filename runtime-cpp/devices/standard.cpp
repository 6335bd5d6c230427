// The standard streams, the plain interrupts, and the configuration elements (9.2, 9.3).

#include "streams.hpp"

#include <signal.h>

namespace pearlrt {
namespace {

class StandardInput final : public DationDevice, Channel {
public:
    explicit StandardInput(const ElementInfo& element) : DationDevice(element) { source = &standardInput(); }

    Channel& open(const OpenRequest& request) override {
        standardInput().name = request.dation.name;
        return *this;
    }
};

class StandardOutput final : public DationDevice, public LogTarget, Channel {
public:
    StandardOutput(const ElementInfo& element, Outlet& stream, bool isPrompt)
        : DationDevice(element), outlet(stream) {
        sink = &outlet;
        prompt = isPrompt;
    }

    Channel& open(const OpenRequest& request) override {
        outlet.name = request.dation.name;
        return *this;
    }

    Outlet& logOutlet() override { return outlet; }

private:
    Outlet& outlet;
};

class SampleBasicDation final : public DationDevice, Channel {
public:
    using DationDevice::DationDevice;

    Channel& open(const OpenRequest&) override { return *this; }

private:
    void send(const char* data, size_t size) override {
        requireSize(size, sizeof value);
        memcpy(&value, data, sizeof value);
        print("dationWrite");
    }

    void take(char* data, size_t size) override {
        requireSize(size, sizeof value);
        memcpy(data, &value, sizeof value);
        print("dationRead");
    }

    void print(const char* operation) const {
        Text line;
        line.add("SampleBasicDation::%s: %d\n", operation, value);
        standardOutput().write(line.data(), line.size());
        if (standardOutput().isWatched())
            standardOutput().flush(sig::WritingFailedSignal);
    }

    int16_t value = 0;
};

struct PlainInterrupt final : InterruptSource {
    using InterruptSource::InterruptSource;
};

struct Inert final : Device {
    using Device::Device;
};

struct SendXml final : Device {
    using Device::Device;

    void finish(int& exitStatus) override {
        Text text;
        text.add("\n\n<xml>\n   <exitcode>%d</exitcode>\n</xml>\n", exitStatus);
        standardOutput().append(text.data(), text.size());
    }
};

} // namespace

Device* makeStdIn(const ElementInfo& info) { return new StandardInput(info); }
Device* makeStdOut(const ElementInfo& info) {
    return new StandardOutput(info, standardOutput(), standardOutput().isWatched());
}
Device* makeStdError(const ElementInfo& info) { return new StandardOutput(info, standardError(), true); }
Device* makeSampleBasicDation(const ElementInfo& info) { return new SampleBasicDation(info); }
Device* makeSoftInt(const ElementInfo& info) { return new PlainInterrupt(info); }
Device* makeInert(const ElementInfo& info) { return new Inert(info); }
Device* makeSendXml(const ElementInfo& info) { return new SendXml(info); }

Device* makeUnixSignal(const ElementInfo& info) {
    InterruptSource* const interrupt = new PlainInterrupt(info);
    const int number = int(interrupt->number(0));
    interrupt->claimSignal(number);
    if (number == 16 || number == 17)
        interrupt->claimSignal(number == 16 ? SIGUSR1 : SIGUSR2);
    return interrupt;
}

Device* makeLog(const ElementInfo& info) {
    Device* const element = new Inert(info);
    unsigned levels = 0;
    for (unsigned bit = 0; levelLetters[bit]; ++bit)
        if (strchr(element->text(0), levelLetters[bit]))
            levels |= 1u << bit;
    startLog(dynamic_cast<LogTarget&>(*info.provider->device).logOutlet(), levels);
    return element;
}

} // namespace pearlrt
