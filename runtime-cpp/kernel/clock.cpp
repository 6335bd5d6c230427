#include "clock.hpp"

#include "explorer.hpp"
#include "local_time.hpp"
#include "output.hpp"

#include <pearl/tasks.hpp>

namespace pearlrt {
namespace {

constexpr int64_t unixTimeOf2000 = 946684800 * second;
constexpr Time lastMoment = never - 2 * unixTimeOf2000 - 100000 * day;

bool virtualTime;
Time virtualNow;
int64_t monotonicAtStart;

/// The Unix time at which the clock showed 0, and the time zone. They hold until `calendarExpires`.
int64_t unixTimeAtStart;
Duration zoneOffset;
Time calendarExpires;

Timer** heap;
size_t heapSize, heapCapacity, timerCount, essentialTimers;
uint64_t lastOrder;

List<Watch> watches;
pollfd* polled;
size_t polledCapacity;

/// Follows changes to the system clock and the zone, but keeps the jitter of reading two clocks out.
void updateCalendar(Time time) {
    if (virtualTime || time < calendarExpires)
        return;
    const Time before = currentTime();
    const int64_t system = platform::unixTime();
    const Time after = currentTime();
    if (system < unixTimeAtStart + before - millisecond || system > unixTimeAtStart + after + millisecond)
        unixTimeAtStart = system - after;
    zoneOffset = platform::zoneOffset(system);
    calendarExpires = after + second - system % second;
}

/// Virtual time knows no zones.
Duration offsetAt(int64_t unixTime) { return virtualTime ? 0 : platform::zoneOffset(unixTime); }

/// The reading of the local clock at `time`, which must be the present.
int64_t localTime(Time time) {
    noteClockReading();
    updateCalendar(time);
    return unixTimeAtStart + zoneOffset + time;
}

} // namespace

void useVirtualTime(Clock timeOfDay) {
    virtualTime = true;
    unixTimeAtStart = unixTimeOf2000 + timeOfDay;
}

bool isVirtualTime() { return virtualTime; }
void startClock() { monotonicAtStart = platform::monotonicTime(); }
void jumpTo(Time time) { virtualNow = time; }
Time currentTime() { return virtualTime ? virtualNow : platform::monotonicTime() - monotonicAtStart; }
int64_t monotonicAt(Time time) { return time >= lastMoment ? never : monotonicAtStart + time; }
Time later(Time time, Duration delay) { return delay < lastMoment - time ? time + delay : lastMoment; }

int64_t currentUnixTime() {
    const Time time = currentTime();
    updateCalendar(time);
    return unixTimeAtStart + time;
}

Time nextShowing(Time time, Clock timeOfDay) {
    noteClockReading();
    updateCalendar(time);
    return later(time, firstShowing(unixTimeAtStart + time, timeOfDay, offsetAt) - unixTimeAtStart - time);
}

Time windowEnd(Time base, Clock first, Clock last) {
    noteClockReading();
    return later(base, endOfWindow(unixTimeAtStart + base, first, last, offsetAt) - unixTimeAtStart - base);
}

Clock timeOfDayAt(Time time) {
    updateCalendar(time);
    return timeBetween(0, unixTimeAtStart + time + offsetAt(unixTimeAtStart + time));
}

Clock now() { return localTime(currentTime()) % day; }
void date(char* text) { platform::formatDate(localTime(currentTime()), text); }

Timer::Timer(bool keepsProgramAlive) : essential(keepsProgramAlive), order(++lastOrder) {
    if (++timerCount >= heapCapacity)
        heap = resize(heap, heapCapacity = 2 * timerCount + 2);
}

void Timer::renewOrder() { order = ++lastOrder; }

bool Timer::precedes(const Timer& other) const {
    return due != other.due ? due < other.due : order < other.order;
}

/// Puts this timer in the heap, moving up or down from a free slot.
void Timer::settleAt(size_t free) {
    const auto pull = [&free](size_t from) {
        (heap[free] = heap[from])->slot = free;
        free = from;
    };
    while (free > 1 && precedes(*heap[free / 2]))
        pull(free / 2);
    for (size_t child; (child = 2 * free) <= heapSize; pull(child)) {
        if (child < heapSize && heap[child + 1]->precedes(*heap[child]))
            ++child;
        if (!heap[child]->precedes(*this))
            break;
    }
    heap[slot = free] = this;
}

void Timer::start(Time time) {
    stop();
    due = time;
    essentialTimers += essential;
    settleAt(++heapSize);
    if (slot == 1)
        requestAttentionAt(time);
    if (PEARL_UNLIKELY(explorer))
        explorer->noteTimer(*this);
}

void Timer::stop() {
    if (!isRunning())
        return;
    essentialTimers -= essential;
    Timer* last = heap[heapSize--];
    if (last != this)
        last->settleAt(slot);
    slot = 0;
}

Time Timer::nextDue() { return heapSize ? heap[1]->due : never; }
bool Timer::anyEssential() { return essentialTimers != 0; }

void Timer::fireDue(Time time) {
    while (nextDue() <= time) {
        Timer* timer = heap[1];
        timer->stop();
        timer->fire(time);
    }
}

void Watch::watch(int fileDescriptor, short pollEvents, Urgency kind) {
    unwatch();
    descriptor = fileDescriptor;
    events = pollEvents;
    urgency = kind;
    watches.add(*this);
    requestAttentionAt(currentTime() + watchInterval);
}

const List<Watch>& Watch::all() { return watches; }
void Watch::reserve(size_t count) { polled = resize(polled, polledCapacity += count); }

bool Watch::any(Urgency atLeast) {
    for (const Watch& watch : watches)
        if (watch.urgency >= atLeast)
            return true;
    return false;
}

size_t Watch::collect() {
    size_t count = 0;
    for (const Watch& watch : watches) {
        if (count == polledCapacity)
            reserve(count + 1);
        polled[count++] = {watch.descriptor, watch.events, 0};
    }
    return count;
}

bool Watch::serveReady() {
    if (watches.isEmpty())
        return false;
    const size_t count = collect();
    if (!platform::isAnyReady(polled, count))
        return false;
    // If `ready` changes the list, a watch may be served needlessly, or only the next time.
    size_t index = 0;
    for (Watch& watch : watches)
        if (index < count && polled[index++].revents)
            watch.ready();
    return true;
}

void Watch::sleep(Duration longest) {
    const size_t count = collect();
    platform::sleepUnless(detail::attention, polled, count, longest);
}

void Watch::serveAll(int fileDescriptor) {
    for (Watch& watch : watches)
        if (watch.descriptor == fileDescriptor)
            watch.ready();
}

} // namespace pearlrt
