// The base class of BASIC dations on hardware (9.4). It lets `--simulate` stand in for them.
#pragma once

#include "../io/channel.hpp"
#include "simulation.hpp"

namespace pearlrt {

/// A subclass touches its hardware only in these three functions, and in its constructor unless
/// `simulation::isOn`. Each induces its signal if it fails, and may wait.
class HardwareDation : public DationDevice, Channel {
public:
    /// Under `--simulate`, a script gives an input either its level from some time on, or messages.
    enum class Role { Input, Output, Messages };

    HardwareDation(const ElementInfo& element, const Type& transferred, Role use)
        : DationDevice(element), type(transferred), role(use) {}

    Channel& open(const OpenRequest& request) final;

    const Type type;
    const Role role;
    simulation::Input script;

protected:
    ~HardwareDation() = default;

    virtual void openHardware() {}

    // The data are one value of `type`, without padding.
    virtual void sendToHardware(const char* /*data*/) {}
    virtual void takeFromHardware(char* /*data*/) {}

    /// Induces a signal if `data` must not be sent, even to a simulation.
    virtual void checkOutput(const char* /*data*/) const {}

    /// Ends the program unless the device is simulated.
    void requireSimulation();

private:
    void send(const char* data, size_t size) final;
    void take(char* data, size_t size) final;
    int release(bool, Caller) final;

    int64_t users = 0;
};

constexpr Type bitTypeOf(int64_t length) {
    return {Kind::Bit, uint32_t(length), bytesForBits(uint32_t(length)), nullptr};
}

} // namespace pearlrt
