// The chip and GPIO drivers above a fake kernel, which prints each request. The linker sends the
// runtime's calls of `open` and `ioctl` here.
//
// A file such as `gpiochip4` in the working directory stands for that chip, and holds its label. The
// variable `OWNED` gives an I2C address that a driver of the kernel owns.

#include "support.hpp"

#include <errno.h>
#include <linux/gpio.h>
#include <linux/i2c-dev.h>
#include <linux/i2c.h>
#include <semaphore.h>
#include <unistd.h>

namespace {

std::string traffic;
std::deque<uint8_t> answers;
uint64_t levels;
int edgeEvents = -1;

/// While set, a transfer lasts until `busGoesOn` is posted.
bool busStalls;
sem_t busGoesOn;

template <class... Values>
void note(const char* format, Values... values) {
    char line[100];
    snprintf(line, sizeof line, format, values...);
    traffic += line;
}

int transfer(const i2c_rdwr_ioctl_data& request) {
    if (busStalls)
        sem_wait(&busGoesOn);
    for (const i2c_msg* message = request.msgs; message != request.msgs + request.nmsgs; ++message) {
        const bool reads = message->flags == I2C_M_RD;
        if (reads && answers.size() < message->len) {
            errno = EREMOTEIO;
            return -1;
        }
        note(" %02X%c", message->addr, reads ? '>' : '<');
        for (uint8_t* byte = message->buf; byte != message->buf + message->len; ++byte) {
            if (reads) {
                *byte = answers.front();
                answers.pop_front();
            }
            note("%02X", *byte);
        }
    }
    return int(request.nmsgs);
}

int selectAddress(unsigned long address) {
    const char* const owned = getenv("OWNED");
    if (!owned || strtoul(owned, nullptr, 16) != address)
        return 0;
    errno = EBUSY;
    return -1;
}

int describeChip(int descriptor, gpiochip_info& chip) {
    chip = {};
    return pread(descriptor, chip.label, sizeof chip.label - 1, 0) < 0 ? -1 : 0;
}

int requestLines(int descriptor, gpio_v2_line_request& request) {
    const std::pair<uint64_t, const char*> flags[] = {
        {GPIO_V2_LINE_FLAG_INPUT, "in"},           {GPIO_V2_LINE_FLAG_OUTPUT, "out"},
        {GPIO_V2_LINE_FLAG_BIAS_PULL_UP, "up"},    {GPIO_V2_LINE_FLAG_BIAS_PULL_DOWN, "down"},
        {GPIO_V2_LINE_FLAG_BIAS_DISABLED, "none"}, {GPIO_V2_LINE_FLAG_EDGE_FALLING, "falling"}};
    gpiochip_info chip;
    describeChip(descriptor, chip);
    note(" %s:%s", chip.label, request.consumer);
    for (uint32_t index = 0; index < request.num_lines; ++index)
        note(",%u", request.offsets[index]);
    for (const auto& [flag, name] : flags)
        if (request.config.flags & flag)
            note(",%s", name);
    int ends[2];
    const int result = pipe(ends);
    request.fd = ends[0];
    edgeEvents = ends[1];
    return result;
}

} // namespace

extern "C" int __real_open(const char* path, int flags, int mode);

extern "C" int __wrap_open(const char* path, int flags, int mode) {
    if (strncmp(path, "/dev/gpiochip", strlen("/dev/gpiochip")) == 0)
        path += strlen("/dev/");
    return __real_open(strcmp(path, "fake-bus") == 0 ? "/dev/null" : path, flags, mode);
}

extern "C" int __wrap_ioctl(int descriptor, unsigned long request, void* argument) {
    gpio_v2_line_values* const values = static_cast<gpio_v2_line_values*>(argument);
    switch (request) {
    case I2C_FUNCS:
        *static_cast<unsigned long*>(argument) = I2C_FUNC_I2C;
        return 0;
    case I2C_SLAVE:
        return selectAddress(reinterpret_cast<unsigned long>(argument));
    case I2C_RDWR:
        return transfer(*static_cast<i2c_rdwr_ioctl_data*>(argument));
    case GPIO_GET_CHIPINFO_IOCTL:
        return describeChip(descriptor, *static_cast<gpiochip_info*>(argument));
    case GPIO_V2_GET_LINE_IOCTL:
        return requestLines(descriptor, *static_cast<gpio_v2_line_request*>(argument));
    case GPIO_V2_LINE_SET_VALUES_IOCTL:
        note(" %llX/%llX", (unsigned long long)values->bits, (unsigned long long)values->mask);
        return 0;
    case GPIO_V2_LINE_GET_VALUES_IOCTL:
        values->bits = levels & values->mask;
        return 0;
    default:
        errno = ENOTTY;
        return -1;
    }
}

namespace {

constexpr unsigned input = is::Basic | is::In, output = is::Basic | is::Out;

Dation thermometer, again, converter, keys, lamps, relay, servo, weather, can;
Interrupt* button;
Task reader;

void show(const char* title) {
    printf("%s:%s\n", title, traffic.c_str());
    traffic.clear();
}

template <class Number>
void takeAndShow(Dation& dation, const Type& type, std::initializer_list<uint8_t> bytes) {
    answers = bytes;
    Number value = 0;
    const Item item{&value, &type, 1};
    if (const int failure = signalOf([&] { take(dation, &item, nullptr, here); }))
        note(" signal %d", failure);
    else
        note(type.kind == Kind::Bit ? " = %X" : " = %d", value);
    show("take");
}

template <class Number>
void sendAndShow(Dation& dation, const Type& type, Number value) {
    const Item item{&value, &type, 1};
    send(dation, &item, nullptr, here);
    show("send");
}

void describeThermometer(Program& program, Element* bus) {
    Element* const chip = program.element("thermometer", makeLm75, {number(0x48)}, bus);
    program.dation(thermometer, "thermometer", chip, input);
    program.dation(again, "again", chip, input);
}

Scenario chips("chips", [](Program& program) {
    Element* const bus = program.element("bus", makeI2cBus, {text("fake-bus")});
    describeThermometer(program, bus);
    program.dation(converter, "converter",
                   program.element("adc", makeAds1015, {number(0x49), number(2), number(3)}, bus), input);
    program.dation(keys, "keys",
                   program.element("keys", makePcf8574In, {number(0x20), number(2), number(2)}, bus), input);
    program.dation(lamps, "lamps",
                   program.element("lamps", makePcf8574Out, {number(0x20), number(6), number(3)}, bus),
                   output);
    program.dation(relay, "relay",
                   program.element("relay", makePcf8574Out, {number(0x20), number(0), number(1)}, bus),
                   output);
    Element* const pwm = program.element("pwm", makePca9685, {number(0x40), number(121)}, bus);
    program.dation(servo, "servo", program.element("servo", makePca9685Channel, {number(3)}, pwm), output);
    program.mainTask("main", 10, [] {
        show("start");
        for (Dation* dation : {&thermometer, &converter, &keys, &lamps, &relay, &servo})
            open(*dation);
        note(" signal %d", signalOf([] { open(again); }));
        show("open");
        takeAndShow<int16_t>(thermometer, fixedType<15>, {0x19, 0xFF});
        takeAndShow<int16_t>(thermometer, fixedType<15>, {0xE7, 0x00});
        takeAndShow<int16_t>(thermometer, fixedType<15>, {});
        takeAndShow<int32_t>(thermometer, fixedType<31>, {});
        takeAndShow<int16_t>(converter, fixedType<15>, {0x67, 0xE3, 0xE7, 0xE3, 0x12, 0x30});
        takeAndShow<uint8_t>(keys, bitType<2>, {0xFD});
        sendAndShow<uint8_t>(lamps, bitType<3>, 0xA0);
        sendAndShow<uint8_t>(relay, bitType<1>, 0x80);
        sendAndShow<uint8_t>(lamps, bitType<3>, 0x40);
        for (int width : {0x123, 1, 0, -5, 4095, 4096, 5000})
            sendAndShow<int16_t>(servo, fixedType<15>, int16_t(width));
    });
});

Scenario slowBus("slow bus", [](Program& program) {
    describeThermometer(program, program.element("bus", makeI2cBus, {text("fake-bus")}));
    program.task(reader, "reader", 5, false, [] {
        takeAndShow<int16_t>(thermometer, fixedType<15>, {1, 0, 2, 0});
    });
    program.mainTask("main", 10, [] {
        open(thermometer);
        traffic.clear();
        sem_init(&busGoesOn, 0, 0);
        busStalls = true;
        activate(reader, here);
        pause(2 * millisecond);
        terminate(reader, here);
        puts("terminated in mid-transfer");
        activate(reader, here);
        sem_post(&busGoesOn);
        sem_post(&busGoesOn);
    });
});

Scenario lines("lines", [](Program& program) {
    program.dation(lamps, "lamps", program.element("lamps", makeRPiDigitalOut, {number(19), number(3)}),
                   output);
    program.dation(keys, "keys",
                   program.element("keys", makeRPiDigitalIn, {number(13), number(9), text("d")}), input);
    button = program.element("button", makeRPiGpioInterrupt, {number(27)});
    program.mainTask("main", 10, [] {
        show("start");
        open(lamps);
        open(keys);
        sendAndShow<uint8_t>(lamps, bitType<3>, 0xC0);
        sendAndShow<uint8_t>(lamps, bitType<3>, 0x00);
        levels = 0x103;
        takeAndShow<uint16_t>(keys, bitType<9>, {});
        enable(*button, here);
        resume(Plan().when(*button), here);
        puts("edge");
    });
    program.mainTask("finger", 20, [] {
        const gpio_v2_line_event edge = {};
        if (write(edgeEvents, &edge, sizeof edge) != sizeof edge)
            abort();
    });
});

Scenario oneLine("one line", [](Program& program) {
    program.element("relay", makeRPiDigitalOut, {number(4), number(1)});
    program.mainTask("main", 10, [] { show("start"); });
});

Scenario simulated("simulated", [](Program& program) {
    Element* const bus = program.element("bus", makeI2cBus, {text("no-such-bus")});
    describeThermometer(program, bus);
    program.dation(lamps, "lamps", program.element("lamps", makeRPiDigitalOut, {number(19), number(3)}),
                   output);
    program.dation(keys, "keys",
                   program.element("keys", makeRPiDigitalIn, {number(13), number(3), text("u")}), input);
    program.dation(weather, "weather", program.element("weather", makeBme280, {number(0x76)}, bus), input);
    program.dation(can, "can", program.element("can", makePCan, {text("no-such-can"), number(125000)}),
                   input | output);
    button = program.element("button", makeRPiGpioInterrupt, {number(27)});
    program.task(reader, "reader", 5, false, [] {
        uint8_t bits;
        const Item item{&bits, &bitType<3>, 1};
        take(keys, &item, nullptr, here);
        send(lamps, &item, nullptr, here);
        takeAndShow<int16_t>(thermometer, fixedType<15>, {});
    });
    program.mainTask("main", 10, [] {
        for (Dation* dation : {&thermometer, &lamps, &keys, &weather, &can})
            open(*dation);
        enable(*button, here);
        activate(reader, Plan().when(*button), here);
        int32_t words[3];
        const Item item{words, &fixedType<31>, 3};
        take(weather, &item, nullptr, here);
        printf("weather: %d %d %d\n", words[0], words[1], words[2]);
        take(can, &item, nullptr, here);
        send(can, &item, nullptr, here);
    });
});

} // namespace
