// Stacks, and the switch between them.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pearlrt::platform {

/// A stack with its saved registers and exception state. One without `allocate` stands for the
/// stack on which the process started.
class Fiber {
public:
    /// Reserves `bytes` above the limit; memory is taken only as it is used. Sets errno on failure.
    bool allocate(size_t bytes);

    /// Makes the next switch to this fiber call `entry`, which must not return.
    void prepare(void (*entry)());

    /// Forgets the frames of a fiber that does not run, without unwinding them.
    void drop();

    /// Leaves this fiber, which must be the running one, until another switches back.
    void switchTo(Fiber& next);

    /// The lowest address for checked frames. Below it is room for small ones and for libraries.
    intptr_t limit() const { return lowestChecked; }

    /// Whether `address` is in the inaccessible pages below the stack.
    bool guards(const void* address) const;

private:
    /// `__cxa_eh_globals` of the Itanium C++ ABI.
    struct Exceptions {
        void* caught;
        unsigned uncaught;
    };

    static Exceptions& threadExceptions();
    static void begin(Fiber* self);
    void arrive();

    void* pointer = nullptr;
    intptr_t lowestChecked = 0;
    Exceptions exceptions{};
    char* bottom = nullptr;
    size_t size = 0;
    void (*start)() = nullptr;
    [[maybe_unused]] void* sanitizerFrames = nullptr;
};

} // namespace pearlrt::platform
