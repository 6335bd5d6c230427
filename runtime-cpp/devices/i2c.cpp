// The I2C bus and its chips (9.4).
//
// A transfer cannot be polled, so each whole exchange is a job in the queue of its bus.

#include "hardware.hpp"

#include <errno.h>
#include <fcntl.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace pearlrt {
namespace {

/// The messages to one address. After a failure it sends nothing more.
class Exchange {
public:
    Exchange(int busDescriptor, int64_t chipAddress) : bus(busDescriptor), address(uint16_t(chipAddress)) {}

    template <class... Bytes>
    void write(Bytes... bytes) {
        uint8_t data[] = {uint8_t(bytes)...};
        transfer(0, data, sizeof data);
    }

    uint8_t readByte() {
        uint8_t data = 0;
        transfer(I2C_M_RD, &data, 1);
        return data;
    }

    /// The high byte comes first.
    int16_t readWord() {
        uint8_t data[2] = {};
        transfer(I2C_M_RD, data, 2);
        return int16_t(data[0] << 8 | data[1]);
    }

    int error = 0;

private:
    void transfer(uint16_t flags, uint8_t* data, uint16_t size) {
        i2c_msg message{address, flags, size, data};
        i2c_rdwr_ioctl_data messages{&message, 1};
        if (!error && ioctl(bus, I2C_RDWR, &messages) < 0)
            error = errno;
    }

    const int bus;
    const uint16_t address;
};

class Bus final : public Device {
public:
    explicit Bus(const ElementInfo& element) : Device(element) {
        if (simulation::isOn())
            return;
        unsigned long functions = 0;
        if ((descriptor = ::open(text(0), O_RDWR | O_CLOEXEC)) < 0 ||
            ioctl(descriptor, I2C_FUNCS, &functions) < 0)
            refuse("cannot use `%s` as an I2C bus: %s; without the hardware, use `--simulate FILE`", text(0),
                   strerror(errno));
        if (!(functions & I2C_FUNC_I2C))
            refuse("the adapter of `%s` cannot send plain I2C messages", text(0));
    }

    /// Refuses `chip` if a driver of the kernel owns its address. Linux tests that only when an address is
    /// selected, and would let the transfers themselves pass.
    void requireFreeAddress(Device& chip, int64_t address) const {
        if (simulation::isOn() || ioctl(descriptor, I2C_SLAVE, static_cast<unsigned long>(address)) == 0)
            return;
        chip.refuse("cannot use address %02X of `%s`: %s", unsigned(address), text(0),
                    errno == EBUSY
                        ? "a driver of the kernel owns it; unbind that driver, or remove its overlay"
                        : strerror(errno));
    }

    int descriptor = -1;
    JobQueue queue{JobQueue::Pace::Slow};

    /// What all elements on one PCF8574 share, by address.
    struct Expander {
        uint8_t outputs, inputPins;
    } expanders[128] = {};
};

/// The three exchanges run on a worker thread, and may use only what the chip owns: a task
/// that is terminated leaves its exchange running.
class Chip : public HardwareDation {
public:
    Chip(const ElementInfo& element, const Type& transferred, Role use, Bus& onBus, int64_t chipAddress)
        : HardwareDation(element, transferred, use), bus(onBus), address(chipAddress) {
        bus.requireFreeAddress(*this, address);
    }

    /// For a chip whose provider is the bus, and whose first parameter is the address.
    Chip(const ElementInfo& element, const Type& transferred, Role use)
        : Chip(element, transferred, use, static_cast<Bus&>(*element.provider->device),
               element.arguments[0].number) {}

protected:
    ~Chip() = default;

    virtual void opening(Exchange&) {}
    virtual void sending(Exchange&) {}
    virtual void taking(Exchange&) {}

    Bus& bus;
    const int64_t address;
    /// The FIXED(15) that is sent or taken, or in its low byte the BIT.
    int16_t value = 0;

private:
    using Step = void (Chip::*)(Exchange&);

    void openHardware() final { run(&Chip::opening, 0, sig::OpenFailedSignal); }

    void sendToHardware(const char* data) final {
        int16_t sent = 0;
        memcpy(&sent, data, type.size);
        run(&Chip::sending, sent, sig::WritingFailedSignal);
    }

    void takeFromHardware(char* data) final {
        const int16_t taken = run(&Chip::taking, 0, sig::ReadingFailedSignal);
        memcpy(data, &taken, type.size);
    }

    /// Gives `value` as the exchange leaves it.
    int16_t run(Step step, int16_t given, SignalNumber failure) {
        Job& job = *new Call([this, step, given] {
            Exchange exchange(bus.descriptor, address);
            value = given;
            (this->*step)(exchange);
            return exchange.error ? -exchange.error : uint16_t(value);
        });
        const int64_t result = bus.queue.run(job, "the I2C chip", name());
        if (result < 0)
            induceHere(failure, "`%s` at address %02X of `%s`: %s", name(), unsigned(address), bus.text(0),
                       strerror(int(-result)));
        return int16_t(result);
    }
};

struct Lm75 final : Chip {
    explicit Lm75(const ElementInfo& element) : Chip(element, fixedType<15>, Role::Input) {}

    void opening(Exchange& chip) override {
        chip.write(0x01, 0x00);
        chip.write(0x00);
    }

    void taking(Exchange& chip) override { value = int16_t((chip.readWord() >> 7) * 5); }
};

struct Ads1015 final : Chip {
    explicit Ads1015(const ElementInfo& element) : Chip(element, fixedType<15>, Role::Input) {}

    void taking(Exchange& chip) override {
        constexpr int mostPolls = 1000;
        chip.write(0x01, 0xC1 + 16 * number(1) + 2 * number(2), 0xE3);
        for (int polls = 1; chip.readWord() >= 0 && !chip.error; ++polls)
            if (polls == mostPolls)
                chip.error = ETIMEDOUT;
        chip.write(0x00);
        value = chip.readWord();
    }
};

struct Pcf8574 final : Chip {
    Pcf8574(const ElementInfo& element, Role use)
        : Chip(element, bitTypeOf(element.arguments[2].number), use) {
        if (role == Role::Input)
            shared.inputPins |= pins;
    }

    void taking(Exchange& chip) override { value = int16_t((chip.readByte() & pins) << shift); }

    void sending(Exchange& chip) override {
        shared.outputs = uint8_t((shared.outputs & ~pins) | (uint8_t(value) >> shift & pins));
        chip.write(shared.outputs | shared.inputPins);
    }

    Bus::Expander& shared = bus.expanders[address];
    /// From the first pin up to bit 1 of the value.
    const int shift = int(7 - number(1));
    const uint8_t pins = uint8_t(uint8_t(0xFF00 >> number(2)) >> shift);
};

struct Pca9685 final : Device {
    explicit Pca9685(const ElementInfo& element) : Device(element) {
        if (simulation::isOn())
            return;
        provider<Bus>().requireFreeAddress(*this, number(0));
        Exchange chip(provider<Bus>().descriptor, number(0));
        chip.write(0x00, 0x30);
        chip.write(0xFE, number(1));
        chip.write(0x00, 0x20, 0x04);
        if (chip.error)
            refuse("no answer at address %02X of `%s`: %s", unsigned(number(0)), provider<Bus>().text(0),
                   strerror(chip.error));
        usleep(500);
    }
};

struct Pca9685Channel final : Chip {
    Pca9685Channel(const ElementInfo& element, const Device& owner)
        : Chip(element, fixedType<15>, Role::Output, owner.provider<Bus>(), owner.number(0)) {}

    void sending(Exchange& chip) override {
        // The output goes on and off at these steps of 4096. A step of 4096 itself means "for the whole
        // period".
        constexpr int always = 4096;
        const int on = value >= always ? always : 0;
        const int off = value <= 0 ? always : value >= always ? 0 : value;
        chip.write(0x06 + 4 * number(0), on & 0xFF, on >> 8, off & 0xFF, off >> 8);
    }
};

constexpr Component threeReadings[] = {{&fixedType<31>, 0, 3}};

struct Bme280 final : HardwareDation {
    explicit Bme280(const ElementInfo& element)
        : HardwareDation(element, {Kind::Struct, 1, 12, threeReadings}, Role::Input) {
        requireSimulation();
    }
};

} // namespace

Device* makeI2cBus(const ElementInfo& info) { return new Bus(info); }
Device* makeLm75(const ElementInfo& info) { return new Lm75(info); }
Device* makeAds1015(const ElementInfo& info) { return new Ads1015(info); }
Device* makePcf8574In(const ElementInfo& info) { return new Pcf8574(info, Chip::Role::Input); }
Device* makePcf8574Out(const ElementInfo& info) { return new Pcf8574(info, Chip::Role::Output); }
Device* makePca9685(const ElementInfo& info) { return new Pca9685(info); }
Device* makePca9685Channel(const ElementInfo& info) {
    return new Pca9685Channel(info, *info.provider->device);
}
Device* makeBme280(const ElementInfo& info) { return new Bme280(info); }

} // namespace pearlrt
