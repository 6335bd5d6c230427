// SEMAs (7.5) and BOLTs (7.6).
//
// A task that names one SEMA or BOLT waits in that object's queue. One that names several waits in
// a queue that all such tasks share.

#include "synchronisation.hpp"

#include "trace.hpp"

namespace pearlrt {
namespace {

const Module* modules;

TaskQueue semaListQueue, reserveListQueue, enterListQueue;

template <class Object>
struct Objects {
    Object* const* list;
    size_t count;

    Object* const* begin() const { return list; }
    Object* const* end() const { return list + count; }
};

void addName(Text& text, const void* object, size_t size) {
    for (const Module* module = modules; module; module = module->next) {
        for (size_t number = 0; number < module->nameCount; ++number) {
            const ObjectName& entry = module->names[number];
            const size_t offset = uintptr_t(object) - uintptr_t(entry.address);
            if (offset >= elementsOf(entry, 0) * size)
                continue;
            text.add("`%s", entry.name);
            for (int dimension = 0; dimension < entry.rank; ++dimension) {
                const size_t step =
                    offset / size % elementsOf(entry, dimension) / elementsOf(entry, dimension + 1);
                text.add("%s%lld", dimension ? "," : "(",
                         (long long)(entry.bounds[2 * dimension] + int64_t(step)));
            }
            return text.add("%s`", entry.rank ? ")" : "");
        }
    }
    text.add("(unnamed)");
}

template <class Object>
void addNames(Text& text, const char* kind, Objects<Object> objects) {
    text.add("%s ", kind);
    for (size_t index = 0; index < objects.count; ++index) {
        text.add("%s", index ? ", " : "");
        addName(text, objects.list[index], sizeof(Object));
    }
}

template <class Object>
[[gnu::cold, gnu::noinline]] void note(const TaskState& task, const char* deed, Objects<Object> objects,
                                       Site site) {
    Text text;
    addNames(text, deed, objects);
    trace::note(task, "synchronisation", site, "%s", text.data());
}

/// Notes what a waiting or executing task has been granted.
template <class Request>
void noteGrant(const TaskState& task, const Request& request, Site site) {
    if (PEARL_UNLIKELY(trace::isOn))
        request.noteTaken(task, site);
}

template <class Request>
void take(Request&& request, Site site) {
    if (request.tryTake())
        noteGrant(*current, request, site);
    else
        block(request, site);
}

template <class Object>
[[noreturn, gnu::cold]] void refuse(SignalNumber number, Site site, const Object& object, const char* fault) {
    Text name;
    addName(name, &object, sizeof object);
    induce(number, site, "%s %s", name.data(), fault);
}

/// Grants, in queue order, every request that can be met among the waiters for `changed`.
/// A grant never makes another request possible, so one pass over the shared queue is enough.
template <class Request, class Object>
void grantWaiters(Objects<Object> changed, TaskQueue Object::*ownQueue, const TaskQueue& listQueue) {
    const auto requestOf = [](TaskState* task) { return static_cast<Request*>(task->wait); };
    for (TaskState* listed = listQueue.first;;) {
        while (listed && !requestOf(listed)->isPossible())
            listed = behind(*listed);
        TaskState* best = listed;
        for (Object* object : changed) {
            TaskState* const first = (object->*ownQueue).first;
            if (first && (!best || precedes(*first, *best)) && requestOf(first)->isPossible())
                best = first;
        }
        if (!best)
            return;
        if (best == listed)
            listed = behind(*listed);
        requestOf(best)->withdraw(*best);
        requestOf(best)->tryTake();
        noteGrant(*best, *requestOf(best), best->site);
        wake(*best);
    }
}

struct SemaRequest final : Wait {
    explicit SemaRequest(Objects<Sema> wanted) : semas(wanted) {}

    bool tryTake() {
        for (size_t taken = 0; taken < semas.count; ++taken) {
            if (semas.list[taken]->count == 0) {
                giveBack(taken);
                return false;
            }
            --semas.list[taken]->count;
        }
        return true;
    }

    void giveBack(size_t count) {
        while (count)
            ++semas.list[--count]->count;
    }

    bool isPossible() {
        const bool possible = tryTake();
        if (possible)
            giveBack(semas.count);
        return possible;
    }

    bool join(TaskState& task) override {
        if (tryTake())
            return noteGrant(task, *this, task.site), true;
        for (Sema* sema : semas)
            ++sema->waiting;
        enqueue(semas.count == 1 ? semas.list[0]->queue : semaListQueue, task);
        return false;
    }

    void withdraw(TaskState& task) {
        dequeue(task);
        for (Sema* sema : semas)
            --sema->waiting;
    }

    void leave(TaskState& task) override { withdraw(task); }

    AwaitedObject awaitedObject(size_t index) const override {
        if (index >= semas.count)
            return {};
        size_t wanted = 0;
        for (const Sema* sema : semas)
            wanted += sema == semas.list[index];
        return {semas.list[index], true, semas.list[index]->count < wanted};
    }

    void describe(Text& text) const override { addNames(text, "SEMA", semas); }
    void noteTaken(const TaskState& task, Site site) const { note(task, "takes SEMA", semas, site); }

    const Objects<Sema> semas;
};

void grantBolts(Objects<Bolt> changed);

struct BoltRequest final : Wait {
    BoltRequest(Objects<Bolt> wanted, bool isReserve) : bolts(wanted), reserves(isReserve) {}

    bool isBarredBy(const Bolt& bolt) const {
        return reserves ? bolt.entries != 0 : bolt.entries < 0 || bolt.reserving != 0;
    }

    bool isPossible() const {
        for (const Bolt* bolt : bolts)
            if (isBarredBy(*bolt))
                return false;
        return true;
    }

    bool tryTake() {
        if (!isPossible())
            return false;
        for (Bolt* bolt : bolts)
            bolt->entries += reserves ? -1 : 1;
        return true;
    }

    bool join(TaskState& task) override {
        if (tryTake())
            return noteGrant(task, *this, task.site), true;
        for (Bolt* bolt : bolts)
            bolt->reserving += reserves;
        ++detail::boltWaiters;
        if (bolts.count == 1)
            enqueue(reserves ? bolts.list[0]->reserveQueue : bolts.list[0]->enterQueue, task);
        else
            enqueue(reserves ? reserveListQueue : enterListQueue, task);
        return false;
    }

    void withdraw(TaskState& task) {
        dequeue(task);
        for (Bolt* bolt : bolts)
            bolt->reserving -= reserves;
        --detail::boltWaiters;
    }

    void leave(TaskState& task) override {
        withdraw(task);
        if (reserves)
            grantBolts(bolts);
    }

    AwaitedObject awaitedObject(size_t index) const override {
        if (index >= bolts.count)
            return {};
        return {bolts.list[index], false, isBarredBy(*bolts.list[index])};
    }

    void describe(Text& text) const override {
        addNames(text, reserves ? "RESERVE of BOLT" : "ENTER of BOLT", bolts);
    }

    void noteTaken(const TaskState& task, Site site) const {
        note(task, reserves ? "reserves BOLT" : "enters BOLT", bolts, site);
    }

    const Objects<Bolt> bolts;
    const bool reserves;
};

void grantBolts(Objects<Bolt> changed) {
    grantWaiters<BoltRequest>(changed, &Bolt::reserveQueue, reserveListQueue);
    grantWaiters<BoltRequest>(changed, &Bolt::enterQueue, enterListQueue);
}

void giveUpBolts(Objects<Bolt> bolts, bool exclusive, Site site) {
    const int step = exclusive ? 1 : -1;
    bool anyWaiter = reserveListQueue.first || enterListQueue.first;
    for (size_t done = 0; done < bolts.count; ++done) {
        Bolt& bolt = *bolts.list[done];
        if (exclusive ? bolt.entries >= 0 : bolt.entries <= 0) {
            while (done)
                bolts.list[--done]->entries -= step;
            refuse(sig::BoltStateSignal, site, bolt, exclusive ? "is not reserved" : "is not entered");
        }
        bolt.entries += step;
        anyWaiter = anyWaiter || bolt.reserveQueue.first || bolt.enterQueue.first;
    }
    if (PEARL_UNLIKELY(trace::isOn))
        note(*current, exclusive ? "frees BOLT" : "leaves BOLT", bolts, site);
    if (!anyWaiter)
        return;
    grantBolts(bolts);
    current->site = site;
    dispatch();
}

} // namespace

size_t elementsOf(const ObjectName& entry, int firstDimension) {
    size_t count = 1;
    for (int dimension = firstDimension; dimension < entry.rank; ++dimension)
        count *= size_t(entry.bounds[2 * dimension + 1] - entry.bounds[2 * dimension] + 1);
    return count;
}

void learnObjectNames(const Module& firstModule) { modules = &firstModule; }

void traceSynchronisation() {
    ++detail::boltWaiters;
    for (const Module* module = modules; module; module = module->next)
        for (const ObjectName* entry = module->names; entry != module->names + module->nameCount; ++entry)
            for (size_t index = 0; entry->isSema && index < elementsOf(*entry, 0); ++index)
                static_cast<Sema*>(const_cast<void*>(entry->address))[index].waiting += 1u << 31;
}

bool tryRequest(Sema* const* list, size_t count, Site site) {
    const bool isTaken = SemaRequest({list, count}).tryTake();
    if (PEARL_UNLIKELY(trace::isOn))
        note(*current, isTaken ? "takes SEMA" : "tries in vain to take SEMA", Objects<Sema>{list, count},
             site);
    return isTaken;
}

void request(Sema* const* list, size_t count, Site site) { take(SemaRequest({list, count}), site); }

void release(Sema* const* list, size_t count, Site site) {
    for (size_t done = 0; done < count; ++done) {
        Sema& sema = *list[done];
        if (sema.count == UINT32_MAX) {
            while (done)
                --list[--done]->count;
            refuse(sig::SemaOverflowSignal, site, sema, "would pass the largest count, 4294967295");
        }
        ++sema.count;
    }
    if (PEARL_UNLIKELY(trace::isOn))
        note(*current, "releases SEMA", Objects<Sema>{list, count}, site);
    grantWaiters<SemaRequest>(Objects<Sema>{list, count}, &Sema::queue, semaListQueue);
    current->site = site;
    dispatch();
}

void detail::awaitSema(Sema& sema, Site site) {
    Sema* const list[] = {&sema};
    request(list, 1, site);
}

void detail::releaseAndGrant(Sema& sema, Site site) {
    Sema* const list[] = {&sema};
    release(list, 1, site);
}

size_t detail::boltWaiters;

void enterBolts(Bolt* const* list, size_t count, Site site) { take(BoltRequest({list, count}, false), site); }

void reserveBolts(Bolt* const* list, size_t count, Site site) {
    for (size_t one = 1; one < count; ++one)
        for (size_t other = 0; other < one; ++other)
            if (list[one] == list[other])
                refuse(sig::BoltReserveDuplicateSignal, site, *list[one], "is listed twice");
    take(BoltRequest({list, count}, true), site);
}

void leaveBolts(Bolt* const* list, size_t count, Site site) { giveUpBolts({list, count}, false, site); }
void freeBolts(Bolt* const* list, size_t count, Site site) { giveUpBolts({list, count}, true, site); }

} // namespace pearlrt
