// GPIO lines of a Raspberry Pi, through the kernel's character device (9.4).

#include "hardware.hpp"

#include "../io/formats.hpp"
#include "../kernel/events.hpp"
#include "../program/options.hpp"

#include <errno.h>
#include <fcntl.h>
#include <linux/gpio.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace pearlrt {
namespace {

/// Linux has this many device nodes for GPIO chips. Those in use need not be the first ones.
constexpr int mostChips = 256;

/// Opens a GPIO chip and asks for its label. Returns its descriptor, or -1 with errno set.
int openChip(const char* path, gpiochip_info& chip) {
    const int descriptor = ::open(path, O_RDWR | O_CLOEXEC);
    if (descriptor < 0 || ioctl(descriptor, GPIO_GET_CHIPINFO_IOCTL, &chip) == 0)
        return descriptor;
    const int error = errno;
    ::close(descriptor);
    errno = error;
    return -1;
}

bool drivesPinHeader(const gpiochip_info& chip) {
    return strncmp(chip.label, "pinctrl-bcm", strlen("pinctrl-bcm")) == 0 ||
           strcmp(chip.label, "pinctrl-rp1") == 0;
}

/// Opens the chip that `.pearlrc` names, or else the one behind the pin header of a Raspberry Pi. Its number
/// depends on the model and the kernel, and the lines of another chip may lead to the boot flash.
int openHeaderChip(Device& device, gpiochip_info& chip) {
    if (const char* const path = namedGpioChip()) {
        const int descriptor = openChip(path, chip);
        if (descriptor < 0)
            device.refuse("cannot use `%s`, which `.pearlrc` names, as a GPIO chip: %s", path,
                          strerror(errno));
        return descriptor;
    }
    Text others;
    for (int number = 0; number < mostChips; ++number) {
        Text path;
        path.add("/dev/gpiochip%d", number);
        const int descriptor = openChip(path.data(), chip);
        if (descriptor >= 0 && drivesPinHeader(chip))
            return descriptor;
        if (descriptor >= 0) {
            others.add("`%s` is `%s`; ", path.data(), chip.label);
            ::close(descriptor);
        } else if (errno != ENOENT) {
            others.add("cannot open `%s`: %s; ", path.data(), strerror(errno));
        }
    }
    device.refuse("found no GPIO chip of a Raspberry Pi's pin header; %s%swithout the hardware, use "
                  "`--simulate FILE`",
                  others.data(),
                  others.size() ? "to use another chip, write `GpioChip PATH` in `.pearlrc`; " : "");
}

/// Requests the `width` lines up to `start`, the lowest as bit 0. Returns their descriptor, or -1
/// under simulation.
int requestLines(Device& device, int64_t start, int64_t width, uint64_t flags) {
    if (simulation::isOn())
        return -1;
    gpio_v2_line_request request = {};
    request.num_lines = uint32_t(width);
    for (int64_t index = 0; index < width; ++index)
        request.offsets[index] = uint32_t(start - width + 1 + index);
    request.config.flags = flags;
    strncpy(request.consumer, device.name(), sizeof request.consumer - 1);
    gpiochip_info chip = {};
    const int descriptor = openHeaderChip(device, chip);
    if (ioctl(descriptor, GPIO_V2_GET_LINE_IOCTL, &request) < 0)
        device.refuse("`%s` (`%s`) refuses the lines: %s", chip.name, chip.label, strerror(errno));
    ::close(descriptor);
    return request.fd;
}

class Lines final : public HardwareDation {
public:
    Lines(const ElementInfo& element, Role use)
        : HardwareDation(element, bitTypeOf(element.arguments[1].number), use) {
        descriptor = requestLines(*this, number(0), number(1),
                                  role == Role::Input ? GPIO_V2_LINE_FLAG_INPUT | bias()
                                                      : uint64_t(GPIO_V2_LINE_FLAG_OUTPUT));
    }

private:
    uint64_t bias() {
        const char pull = *text(2);
        if (pull == 'd' && number(0) - number(1) + 1 <= 3)
            refuse("lines 2 and 3 have fixed pull-up resistors, and cannot be pulled down");
        return pull == 'u'   ? GPIO_V2_LINE_FLAG_BIAS_PULL_UP
               : pull == 'd' ? GPIO_V2_LINE_FLAG_BIAS_PULL_DOWN
                             : GPIO_V2_LINE_FLAG_BIAS_DISABLED;
    }

    uint64_t allLines() const { return (uint64_t(1) << type.length) - 1; }

    void setLines(uint64_t mask, uint64_t bits) {
        gpio_v2_line_values values = {};
        values.mask = mask;
        values.bits = bits;
        // The kernel refuses an empty mask.
        if (mask != 0 && ioctl(descriptor, GPIO_V2_LINE_SET_VALUES_IOCTL, &values) < 0)
            induceHere(sig::WritingFailedSignal, "cannot set the lines of `%s`: %s", name(), strerror(errno));
    }

    void sendToHardware(const char* data) override {
        const uint64_t ones =
            loadBits({Kind::Bit, type.length, const_cast<char*>(data)}) >> (64 - type.length);
        setLines(allLines() & ~ones, 0);
        setLines(ones, ones);
    }

    void takeFromHardware(char* data) override {
        gpio_v2_line_values values = {};
        values.mask = allLines();
        if (ioctl(descriptor, GPIO_V2_LINE_GET_VALUES_IOCTL, &values) < 0)
            induceHere(sig::ReadingFailedSignal, "cannot read the lines of `%s`: %s", name(),
                       strerror(errno));
        const uint64_t leftAligned = (values.bits & allLines()) << (8 * type.size - type.length);
        memcpy(data, &leftAligned, type.size);
    }

    int descriptor;
};

class EdgeInterrupt final : public InterruptSource, Watch {
public:
    explicit EdgeInterrupt(const ElementInfo& element) : InterruptSource(element) {
        const uint64_t flags =
            GPIO_V2_LINE_FLAG_INPUT | GPIO_V2_LINE_FLAG_EDGE_FALLING | GPIO_V2_LINE_FLAG_BIAS_PULL_UP;
        line = requestLines(*this, number(0), 1, flags);
        // A simulated program that is to be stopped waits for that, as a real one would.
        external = line >= 0 || limits.stopAfter != never;
        if (line < 0)
            return;
        fcntl(line, F_SETFL, O_NONBLOCK);
        watch(line, POLLIN, Urgency::Background);
    }

private:
    void ready() override {
        gpio_v2_line_event edges[16];
        const long size = ::read(line, edges, sizeof edges);
        for (long edge = 0; edge < size / long(sizeof edges[0]); ++edge)
            occur();
        if (size == 0 || (size < 0 && errno != EAGAIN))
            fail(status::Failure, "%s: the line of `%s` has failed: %s", info.site, name(),
                 strerror(size ? errno : EIO));
    }

    int line;
};

} // namespace

Device* makeRPiDigitalOut(const ElementInfo& info) { return new Lines(info, Lines::Role::Output); }
Device* makeRPiDigitalIn(const ElementInfo& info) { return new Lines(info, Lines::Role::Input); }
Device* makeRPiGpioInterrupt(const ElementInfo& info) { return new EdgeInterrupt(info); }

} // namespace pearlrt
