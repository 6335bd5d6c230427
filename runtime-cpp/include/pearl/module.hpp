// How a module tells the runtime what it holds. All of it is constant tables; `main` is in the runtime.
//
//     namespace pearlrt { Factory makeStdOut; }
//     Element out;
//     Dation console;
//     Task hello;
//     const ElementInfo elements[] = {{&out, "out", "StdOut", "a.prl:3", makeStdOut, nullptr, 0, nullptr}};
//     const DationInfo dations[] = {
//         {&console, "console", "a.prl:6", &out, is::Out | is::Alphic, nullptr, 2, {0, 80}}};
//     const TaskInfo tasks[] = {{&hello, "hello", "a.prl:8", helloBody, 0, 255, nullptr, true}};
//     Module module{elements, 1, dations, 1, tasks, 1, nullptr, 0, nullptr};
//     Registration registration{module};
#pragma once

#include "deeds.hpp"
#include "io.hpp"
#include "tasks.hpp"

namespace pearlrt {

using SystemDation = Element;

/// A parameter of a system name: `{n, nullptr}` for FIXED, the same with the right-aligned value for
/// BIT, and `{length, "text"}` for CHAR.
struct Argument {
    int64_t number;
    const char* text;
};

/// Sets a device up. The catalogue gives the name of each; a module declares those that it uses.
using Factory = Device*(const ElementInfo& info);

/// A provider that has no user name gets an `Element` and an entry of its own. The order is free.
struct ElementInfo {
    Element* element;
    /// The user name, or null.
    const char* name;
    const char* systemName;
    Site site;
    Factory* factory;
    const Argument* arguments;
    size_t argumentCount;
    Element* provider;
};

/// The attributes of a user dation, to be joined by `|`. Without any: FORWARD NOCYCL STREAM.
namespace is {
enum : unsigned {
    In = 1,
    Out = 2,
    Alphic = 4,
    Basic = 8,
    Direct = 16,
    Cyclic = 32,
    NoStream = 64,
    Tfu = 128
};
}

struct DationInfo {
    Dation* dation;
    const char* name;
    Site site;
    SystemDation* device;
    unsigned attributes;
    /// Null for ALPHIC and ALL.
    const Type* element;
    /// 0 for BASIC.
    int rank;
    /// DIM in the order of the source; 0 is `*`.
    int64_t dimensions[3];
};

struct TaskInfo {
    Task* task;
    const char* name;
    Site site;
    void (*body)();
    /// The bytes of the body's own variables, which come on top of the usual stack.
    size_t frameBytes;
    int priority;
    /// If not null, this gives the priority once all modules are initialised.
    int64_t (*computePriority)();
    bool main;
};

/// Names a SEMA or BOLT, or an array of them, for listings.
struct ObjectName {
    const void* address;
    const char* name;
    int rank;
    /// The lower and upper bound of each dimension in turn; null for rank 0.
    const int64_t* bounds;
    bool isSema = false;
};

/// Tasks stand in the order of their declaration.
struct Module {
    const ElementInfo* elements;
    size_t elementCount;
    const DationInfo* dations;
    size_t dationCount;
    const TaskInfo* tasks;
    size_t taskCount;
    const ObjectName* names;
    size_t nameCount;
    /// Runs before any task; may be null.
    void (*initialise)();
    /// Binds the references of a module in which `borrowed` initial values read references of other
    /// modules. It may run repeatedly.
    void (*bind)() = nullptr;
    size_t borrowed = 0;
    const Deed* deeds = nullptr;
    size_t deedCount = 0;
    Module* next = nullptr;
};

/// Adds a module to the program. Modules count in the order in which they are linked.
struct Registration {
    explicit Registration(Module& module);
};

/// Keeps what gdb calls in the program.
struct Debuggable {
    explicit Debuggable(const void* const* exports);
    const char* (*listTasks)();
    /// The module's GLOBAL variables, which the linker would drop if no code used them.
    const void* const* variables;
};

} // namespace pearlrt
