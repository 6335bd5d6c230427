// Reading the script of `--simulate`.
#pragma once

#include "hardware.hpp"

#include "../io/formats.hpp"

namespace pearlrt::simulation {

/// One line of the script.
struct Event {
    Time time;
    size_t number;
    /// One of these two is set.
    HardwareDation* dation;
    InterruptSource* interrupt;
    /// For a dation its next value, and for an interrupt the next occurrence of any.
    const Event* next;
    /// Whether this is the last occurrence of its interrupt.
    bool isLast;
    char data[16];
};

/// The events in the order of their lines, not chained yet. They last until the program ends.
struct Script {
    Event* events;
    size_t count;
};

/// Ends the program at the first mistake. The devices must exist.
Script readScript(const char* path);

/// Calls `visit` for each simple value in the packed `data`.
template <class Visit>
char* forEachValue(const Type& type, char* data, const Visit& visit) {
    if (type.kind != Kind::Struct) {
        visit(Value{type.kind, type.length, data});
        return data + type.size;
    }
    for (const Component* part = type.components; part != type.components + type.length; ++part)
        for (size_t index = 0; index < part->count; ++index)
            data = forEachValue(*part->type, data, visit);
    return data;
}

} // namespace pearlrt::simulation
