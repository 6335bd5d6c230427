// The elements of SYSTEM parts, as far as the kernel knows them.
#pragma once

#include "scheduler.hpp"

namespace pearlrt {

/// What a factory makes. Devices last until the program ends.
class Device : public Link<Device> {
public:
    explicit Device(const ElementInfo& description);
    Device(const Device&) = delete;

    /// Called at the end of the program, after the output has been flushed.
    virtual void finish(int& /*exitStatus*/) {}

    /// All devices, the newest first.
    static const List<Device>& all();

    /// Finishes all devices, providers last.
    static void finishAll(int& exitStatus);

    /// The user name, or else the system name.
    const char* name() const { return info.name ? info.name : info.systemName; }

    int64_t number(size_t parameter) const { return info.arguments[parameter].number; }
    const char* text(size_t parameter) const { return info.arguments[parameter].text; }

    /// The provider, whose class the catalogue guarantees.
    template <class Provider>
    Provider& provider() const {
        return static_cast<Provider&>(*info.provider->device);
    }

    /// Ends the program because this device cannot be set up.
    [[noreturn, gnu::format(printf, 2, 3)]] void refuse(const char* format, ...);

    const ElementInfo& info;

protected:
    ~Device() = default;
};

/// An interrupt (7.7). As it stands, only TRIGGER raises it.
class InterruptSource : public Device, public Link<InterruptSource> {
public:
    explicit InterruptSource(const ElementInfo& description);

    /// Serves the schedules that name this interrupt. Does not switch tasks.
    void occur();

    /// Lets a process signal raise this interrupt in place of its usual effect.
    void claimSignal(int signalNumber);

    /// Raises the interrupt that claims a process signal; false if none does.
    static bool deliverSignal(int signalNumber);

    /// Whether a schedule names an enabled interrupt that has a source outside the program.
    static bool anyAwaited();

    /// Whether an occurrence would have any effect.
    bool isAwaited() const { return enabled && !(starts.isEmpty() && continuations.isEmpty()); }

    bool enabled = false;
    /// Whether something outside the program can still raise it.
    bool external = false;
    List<Schedule> starts;
    List<Schedule> continuations;

protected:
    ~InterruptSource() = default;
};

/// Sets up the element, and first its provider, unless that has been done.
void setUp(Element& element);

} // namespace pearlrt
