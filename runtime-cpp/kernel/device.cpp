#include "device.hpp"

#include "events.hpp"
#include "trace.hpp"

namespace pearlrt {
namespace {

List<Device> devices;
List<InterruptSource> interrupts;
InterruptSource* signalClaims[32];

} // namespace

Device::Device(const ElementInfo& description) : info(description) { devices.add(*this); }

const List<Device>& Device::all() { return devices; }

void Device::finishAll(int& exitStatus) {
    for (Device& device : devices)
        device.finish(exitStatus);
}

void Device::refuse(const char* format, ...) {
    Text cause;
    va_list arguments;
    va_start(arguments, format);
    cause.addList(format, arguments);
    va_end(arguments);
    unlist();
    fail(status::SetUpFailed, "%s: cannot set up `%s`: %s", info.site, name(), cause.data());
}

void setUp(Element& element) {
    if (element.device)
        return;
    if (element.info->provider)
        setUp(*element.info->provider);
    element.device = element.info->factory(*element.info);
}

InterruptSource::InterruptSource(const ElementInfo& description) : Device(description) {
    interrupts.add(*this);
}

void InterruptSource::occur() {
    if (logLevels != 0)
        log(Level::Debugging, "interrupt %s occurs%s", name(), enabled ? "" : ", but is disabled");
    if (trace::isOn)
        trace::noteInterrupt(name(), isAwaited());
    if (!enabled)
        return;
    const Time time = currentTime();
    for (Schedule& schedule : continuations)
        schedule.interrupted(time);
    for (Schedule& schedule : starts)
        schedule.interrupted(time);
}

void InterruptSource::claimSignal(int signalNumber) {
    external = true;
    signalClaims[signalNumber] = this;
    platform::catchSignal(signalNumber, false);
}

bool InterruptSource::deliverSignal(int signalNumber) {
    InterruptSource* const source = signalClaims[signalNumber];
    if (source)
        source->occur();
    return source != nullptr;
}

bool InterruptSource::anyAwaited() {
    for (const InterruptSource& source : interrupts)
        if (source.external && source.isAwaited())
            return true;
    return false;
}

} // namespace pearlrt
