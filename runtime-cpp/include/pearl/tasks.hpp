// Tasks, synchronisation, interrupts and the clock (chapter 7).
//
// The objects here are plain data at namespace scope, without constructors: `Task t;`, `Bolt b[3];`,
// `Sema s{1};`. The tables of <pearl/module.hpp> describe them. Any call may run other tasks.
#pragma once

#include "base.hpp"

namespace pearlrt {

class Device;
struct ElementInfo;
struct TaskState;

struct Task {
    TaskState* state;
};

/// An element of a SYSTEM part, other than a signal.
struct Element {
    Device* device;
    const ElementInfo* info;
};

using Interrupt = Element;

/// Tasks in queue order. All zeros is an empty queue.
struct TaskQueue {
    TaskState* first = nullptr;
};

/// PRESET is the first member; a module's `initialise` may also assign it.
struct Sema {
    uint32_t count = 0;
    /// How many tasks wait for it. A trace adds a large number, so that no operation stays inline.
    uint32_t waiting = 0;
    TaskQueue queue = {};
};

struct Bolt {
    /// The count of entries, or -1 while exclusive.
    int64_t entries = 0;
    uint32_t reserving = 0;
    TaskQueue reserveQueue = {};
    TaskQueue enterQueue = {};
};

/// The optional parts of ACTIVATE, CONTINUE and RESUME: `Plan().after(d).all(p).priority(5)`.
struct Plan {
    enum Part : unsigned { At = 1, After = 2, When = 4, All = 8, Until = 16, During = 32, Priority = 64 };

    unsigned parts = 0;
    Interrupt* interrupt = nullptr;
    int64_t start = 0;
    Duration period = 0;
    int64_t end = 0;
    int64_t urgency = 0;

    Plan& at(Clock time) { return set(At, start, time); }
    Plan& after(Duration delay) { return set(After, start, delay); }
    Plan& all(Duration every) { return set(All, period, every); }
    Plan& until(Clock time) { return set(Until, end, time); }
    Plan& during(Duration window) { return set(During, end, window); }
    Plan& priority(int64_t value) { return set(Priority, urgency, value); }
    Plan& when(Interrupt& source) {
        parts |= When;
        interrupt = &source;
        return *this;
    }

private:
    Plan& set(Part part, int64_t& field, int64_t value) {
        parts |= part;
        field = value;
        return *this;
    }
};

/// The executing task: `TASK`, and the operand of statements that name none.
Task& currentTask();

/// `PRIO(task)`.
int16_t priorityOf(const Task& task);

void activate(Task& task, Site site);
void activate(Task& task, const Plan& plan, Site site);
void continueTask(Task& task, const Plan& plan, Site site);
void resume(const Plan& plan, Site site);
void suspend(Task& task, Site site);
void prevent(Task& task, Site site);
void terminate(Task& task, Site site);

/// `TERMINATE;`. Drops the stack of the executing task without unwinding it.
[[noreturn]] void terminateSelf(Site site);

void enable(Interrupt& interrupt, Site site);
void disable(Interrupt& interrupt, Site site);
void trigger(Interrupt& interrupt, Site site);

void request(Sema* const* list, size_t count, Site site);
void release(Sema* const* list, size_t count, Site site);
bool tryRequest(Sema* const* list, size_t count, Site site);

namespace detail {
void awaitSema(Sema& sema, Site site);
void releaseAndGrant(Sema& sema, Site site);
} // namespace detail

inline void request(Sema& sema, Site site) {
    if (PEARL_UNLIKELY(sema.count <= sema.waiting))
        return detail::awaitSema(sema, site);
    --sema.count;
}

inline void release(Sema& sema, Site site) {
    if (PEARL_UNLIKELY(sema.waiting != 0 || sema.count == UINT32_MAX))
        return detail::releaseAndGrant(sema, site);
    ++sema.count;
}

inline bool tryRequest(Sema& sema, Site site) {
    if (Sema* const list = &sema; PEARL_UNLIKELY(sema.waiting != 0))
        return tryRequest(&list, 1, site);
    if (sema.count == 0)
        return false;
    --sema.count;
    return true;
}

void enterBolts(Bolt* const* list, size_t count, Site site);
void leaveBolts(Bolt* const* list, size_t count, Site site);
void reserveBolts(Bolt* const* list, size_t count, Site site);
void freeBolts(Bolt* const* list, size_t count, Site site);

namespace detail {
/// How many tasks wait for any BOLT.
extern size_t boltWaiters;

/// One BOLT needs only a count while no task waits.
template <void (*onList)(Bolt* const*, size_t, Site)>
inline void stepBolt(Bolt& bolt, bool isPossible, int step, Site site) {
    if (PEARL_UNLIKELY(!isPossible || boltWaiters != 0)) {
        Bolt* const list = &bolt;
        return onList(&list, 1, site);
    }
    bolt.entries += step;
}
} // namespace detail

inline void enterBolts(Bolt& bolt, Site site) {
    detail::stepBolt<enterBolts>(bolt, bolt.entries >= 0, 1, site);
}
inline void leaveBolts(Bolt& bolt, Site site) {
    detail::stepBolt<leaveBolts>(bolt, bolt.entries > 0, -1, site);
}
inline void reserveBolts(Bolt& bolt, Site site) {
    detail::stepBolt<reserveBolts>(bolt, bolt.entries == 0, -1, site);
}
inline void freeBolts(Bolt& bolt, Site site) { detail::stepBolt<freeBolts>(bolt, bolt.entries < 0, 1, site); }

/// `NOW`.
Clock now();

/// `DATE`: stores ten characters.
void date(char* text);

} // namespace pearlrt
