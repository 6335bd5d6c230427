// Lets a test write a module by hand, as the compiler would generate it but with less text.
#pragma once

#include <pearl.hpp>

#include <deque>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <string>
#include <vector>

namespace pearlrt {
Factory makeStdIn, makeStdOut, makeStdError, makeConsole, makeDisc, makePipe, makeTcpIpServer, makeSoftInt,
    makeUnixSignal, makeLog, makeLogFile, makeSendXml, makeI2cBus, makeLm75, makeAds1015, makePcf8574In,
    makePcf8574Out, makePca9685, makePca9685Channel, makeBme280, makeRPiDigitalOut, makeRPiDigitalIn,
    makeRPiGpioInterrupt, makePCan;
}

using namespace pearlrt;

constexpr Site here = "test.prl:1";

using Entries = std::vector<Entry>;
constexpr Entry A{Op::A, 0, {}}, SKIP{Op::Skip, 0, {}};

inline Argument number(int64_t value) { return {value, nullptr}; }
inline Argument text(const char* value) { return {int64_t(strlen(value)), value}; }

/// Collects the tables of one module. It must last for the whole run.
class Program {
public:
    Element* element(const char* name, Factory* factory, std::vector<Argument> given = {},
                     Element* provider = nullptr) {
        const std::vector<Argument>& kept = arguments.emplace_back(given);
        elementTable.push_back(
            {&elements.emplace_back(), name, "Device", here, factory, kept.data(), kept.size(), provider});
        return &elements.back();
    }

    void dation(Dation& handle, const char* name, Element* device, unsigned attributes,
                int64_t columns = 80) {
        dationTable.push_back(
            {&handle, name, here, device, attributes, nullptr, attributes & is::Basic ? 0 : 2, {0, columns}});
    }

    void task(Task& handle, const char* name, int priority, bool isMain, void (*body)()) {
        taskTable.push_back({&handle, name, here, body, 0, priority, nullptr, isMain});
        deeds.push_back({&handle, Deed::Everything, nullptr, 0, does::Anything, nullptr, 0});
    }

    void mainTask(const char* name, int priority, void (*body)()) {
        task(tasks.emplace_back(), name, priority, true, body);
    }

    void enlist() {
        module = {elementTable.data(), elementTable.size(), dationTable.data(),
                  dationTable.size(),  taskTable.data(),    taskTable.size(),
                  names.data(),        names.size(),        nullptr};
        module.deeds = deeds.data();
        module.deedCount = deeds.size();
        Registration registration(module);
    }

    std::vector<DationInfo> dationTable;
    std::vector<ObjectName> names;

private:
    std::deque<Element> elements;
    std::deque<Task> tasks;
    std::deque<std::vector<Argument>> arguments;
    std::vector<ElementInfo> elementTable;
    std::vector<TaskInfo> taskTable;
    std::vector<Deed> deeds;
    Module module;
};

/// One of the programs in a file. The variable SCENARIO chooses which one runs.
struct Scenario {
    Scenario(const char* name, void (*describe)(Program&)) {
        const char* const wanted = getenv("SCENARIO");
        if (!wanted || strcmp(wanted, name) != 0)
            return;
        static Program* program = new Program;
        describe(*program);
        program->enlist();
    }
};

inline void open(Dation& dation) { open(dation, 0, nullptr, 0, nullptr, here); }
inline void close(Dation& dation) { close(dation, 0, nullptr, here); }
inline void pause(Duration time) { resume(Plan().after(time), here); }

inline void putLine(Dation& dation, const std::string& line) {
    const Item item{line.data(), &stringType, int64_t(line.size())};
    const Entry list[] = {A, SKIP};
    put(dation, &item, 1, list, 2, here);
}

/// Without the blanks at its end.
inline std::string getLine(Dation& dation) {
    std::string line(40, '?');
    const Item item{line.data(), &stringType, int64_t(line.size())};
    const Entry list[] = {A, SKIP};
    get(dation, &item, 1, list, 2, here);
    return line.substr(0, line.find_last_not_of(' ') + 1);
}

/// The number of the signal that `action` induces, or 0.
template <class Action>
int signalOf(Action action) {
    try {
        action();
        return 0;
    } catch (const Signal& signal) {
        return signal.number;
    }
}
