// What the text of a module says that its tasks and procedures may do to SEMAs, BOLTs and other tasks.
// The runtime joins the tables of all modules, and so can tell when a task will wait for ever (7.9).
#pragma once

namespace pearlrt {

/// What a deed does, to be joined by `|`.
///
/// A *section* leads from a REQUEST, ENTER or RESERVE to a statement that gives the same object back, and
/// that can be reached in no other way.
namespace does {
enum : unsigned {
    /// Outside a section. Such a RESERVE gives too, for it lets ENTERs go on when it stops waiting.
    Take = 1,
    Give = 2,
    /// At the ends of a section. If some path keeps the object, `Take` applies too.
    Borrow = 4,
    /// A RELEASE that stands in no other statement of a MAIN task, and so acts like a PRESET.
    Preset = 8,
    Activate = 16,
    Continue = 32,
    /// TERMINATE or SUSPEND.
    Stop = 64,
    /// Binds a reference to the object.
    Bind = 128,
    /// What stands for deeds that are not known.
    Anything = Take | Give | Activate | Continue | Stop | Bind
};
}

struct Deed {
    enum Scope {
        /// The task at `object`.
        Task,
        /// The SEMA or BOLT at `object`, or any element of the array that begins there.
        Declared,
        /// The one element at `object`.
        Element,
        /// What the doer gets as its IDENT parameter at the place `parameter`.
        Parameter,
        /// Whatever a reference is bound to anywhere in the program.
        Referenced,
        Everything,
        /// The deed is a call of `callee` or, if that is null, a call through a reference.
        Call
    };

    /// A task, a procedure or a token for one. Null stands for the procedures that are bound to references.
    const void* doer;
    Scope scope;
    const void* object;
    int parameter;
    unsigned verbs;
    /// A procedure that gets the object as the argument at the place `argument`, or null.
    const void* callee;
    int argument;
};

/// These follow the operations that begin and end a section in which the executing task can wait. All other
/// sections cost nothing, as a task that is within one is ready or has been suspended. Both give true.
bool beginSection(const void* object);
bool endSection(const void* object);

} // namespace pearlrt
