// The clock that drives all schedules, and the timers and descriptors that the scheduler waits for.
#pragma once

#include "../platform/system.hpp"
#include "list.hpp"

#include <pearl/base.hpp>

namespace pearlrt {

struct TaskState;

/// Microseconds since the program started.
using Time = int64_t;

using platform::never;

/// Lets the clock stand until `jumpTo` moves it, starting on 2000-01-01 at `timeOfDay`.
void useVirtualTime(Clock timeOfDay);
bool isVirtualTime();
void startClock();
void jumpTo(Time time);

Time currentTime();

/// The system's monotonic time at `time` of the real clock.
int64_t monotonicAt(Time time);

/// The Unix time that goes with `currentTime`, in microseconds.
int64_t currentUnixTime();

/// `time + delay`, but no later than the last moment that the clock can reach.
Time later(Time time, Duration delay);

/// The first moment at or after `time` at which the local clock shows `timeOfDay`, or jumps over it.
Time nextShowing(Time time, Clock timeOfDay);

/// When a cycle ends that begins at `base`, which stands for the time of day `first`, and lasts UNTIL `last`.
Time windowEnd(Time base, Clock first, Clock last);

/// What the local clock will show at `time`.
Clock timeOfDayAt(Time time);

/// Something that happens at a time. Timers due at the same time fire by rising `order`.
class Timer {
public:
    /// A timer that is not `essential` does not keep the program from ending.
    explicit Timer(bool essential = true);
    Timer(const Timer&) = delete;

    void start(Time time);
    void stop();
    bool isRunning() const { return slot != 0; }

    /// Ranks this timer behind all others that are due at the same time.
    void renewOrder();

    /// The time of the earliest timer, or `never`.
    static Time nextDue();
    static bool anyEssential();
    static void fireDue(Time time);

    Time due = never;

protected:
    ~Timer() = default;

    /// Called after the timer has stopped. Must not wait.
    virtual void fire(Time time) = 0;

private:
    bool precedes(const Timer& other) const;
    void settleAt(size_t free);

    const bool essential;
    uint64_t order;
    /// The place in the heap, from 1.
    size_t slot = 0;
};

/// What a watched descriptor means for the rest of the program.
enum class Urgency {
    /// Nothing depends on it.
    Background,
    /// A task waits, and another task may be the one to end that, so virtual time goes on.
    Internal,
    /// A task waits for the outside world, and virtual time stands still.
    External,
};

/// Interest in a descriptor becoming ready.
class Watch : public Link<Watch> {
public:
    void watch(int fileDescriptor, short pollEvents, Urgency kind);
    void unwatch() { unlist(); }
    int watchedDescriptor() const { return descriptor; }
    bool isExternal() const { return urgency == Urgency::External; }

    /// A task that is blocked until this watch is ready, or null.
    virtual const TaskState* waitingTask() const { return nullptr; }

    static const List<Watch>& all();

    /// Makes room for `count` more watches at once, so that watching allocates nothing.
    static void reserve(size_t count);
    static bool any(Urgency atLeast = Urgency::Background);

    /// Serves the watches that are ready; tells whether there were any.
    static bool serveReady();

    /// Sleeps until a watch is ready or the scheduler's attention is called for, at most for `longest`.
    static void sleep(Duration longest = never);

    /// Serves all watches of a descriptor, ready or not.
    static void serveAll(int fileDescriptor);

protected:
    ~Watch() = default;

    /// Must not wait, nor end another watch.
    virtual void ready() = 0;

private:
    static size_t collect();

    int descriptor = -1;
    short events = 0;
    Urgency urgency = Urgency::Background;
};

/// Makes sure that the scheduler gets attention at `time` of the real clock, or sooner.
void requestAttentionAt(Time time);

/// How long a ready descriptor can go unnoticed while a task computes.
constexpr Duration watchInterval = 500;

} // namespace pearlrt
