// `--simulate`: a script of timed input values and interrupts in place of hardware.
#pragma once

#include "../kernel/scheduler.hpp"

namespace pearlrt::simulation {

struct Event;

/// What the script holds for one dation.
class Input final : Timer {
public:
    /// Copies the value that holds now.
    void takeLevel(const char* name, char* data, size_t size);

    /// Waits for the next value that has not been taken.
    void takeMessage(const char* name, char* data, size_t size);

    /// The first value that has not been used.
    const Event* next = nullptr;

private:
    void fire(Time) override;

    const Event* level = nullptr;
    TaskQueue waiters;
};

/// Comes before the devices are set up.
void enable();
bool isOn();

/// Reads the script, once the devices exist. `recordPath` may be null.
void load(const char* scriptPath, const char* recordPath);

} // namespace pearlrt::simulation
