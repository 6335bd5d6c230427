// The search spreads twice through the graph of influences.
//
// The first time it starts from the tasks that can go on by themselves, and finds all that these may let run.
// The rest are stuck. That alone is no fault, as a consumer outlives its producer. So the second time it
// starts from all tasks that do not wait for another. It excuses those that wait for a signal from them, and
// those that wait for a lock which an excused task holds. The others are stalled.

#include "stalls.hpp"

#include "array.hpp"
#include "influence.hpp"

namespace pearlrt::stalls {
namespace {

using influence::Node;

constexpr unsigned controlling = does::Activate | does::Continue | does::Stop;
/// Passed on, beside the verbs, by a task that is known to be within a section on the object.
constexpr unsigned holding = 1 << 16;
constexpr uint32_t none = UINT32_MAX;

enum class Phase { Survey, Freeing, Judgement, Excusing, Done };

enum class Standing : uint8_t {
    /// It may run again.
    Free,
    /// It is dormant or suspended, and needs another task to go on.
    Resting,
    /// It is blocked, and needs another task to go on.
    Waiting,
    /// It waits for a lock that it will never get.
    LockedOut,
    Excused
};

/// What the survey has seen of a task.
struct Seen {
    Standing standing = Standing::Free;
    /// The verbs that let it run if another task applies them to it.
    unsigned wokenBy = 0;
    /// The verbs of its own with which it can raise a count above the present one. A section that it has not
    /// begun only returns what it takes.
    unsigned raisesBy = 0;
    /// Its entries in `lacks`, and how many of these are not met.
    uint32_t firstLack = 0, lackCount = 0, unmet = 0;
    /// The part of `heldObjects` that it has yet to pass on.
    uint32_t nextHeld = 0, heldEnd = 0;
};

/// Something that a waiting task needs: a SEMA or BOLT, or that the task which has its dation goes on.
struct Lack {
    Node task;
    Node object;
    bool isSema;
    /// The verbs that meet it; none once it is met.
    unsigned metBy;
    /// The next one for the same object.
    uint32_t next;
};

/// What the search knows of a node. It holds only if it is from the search under way.
struct Mark {
    uint64_t search = 0;
    uint32_t firstLack = none;
    /// The verbs that have reached it while freeing, and while excusing.
    unsigned reached[2] = {};
};

/// A node whose edges and lacks are still to be gone through.
struct Visit {
    Node node;
    unsigned verbs;
    influence::Edges edges;
    uint32_t lack;
};

GrowingArray<Seen> seen;
GrowingArray<Lack> lacks;
GrowingArray<Node> heldObjects;
GrowingArray<Mark> marks;
GrowingArray<Visit> visits;

Phase phase = Phase::Done;
uint64_t search, changesAtBeginning;
Node nextTask;
bool anyActive, anyGoesOn;
/// The tasks that are waiting or locked out.
size_t suspects;

bool isTask(Node node) { return node < seen.size(); }
bool isSuspect(Standing standing) { return standing == Standing::Waiting || standing == Standing::LockedOut; }

Mark& markOf(Node node) {
    if (marks[node].search != search)
        marks[node] = {search, none, {}};
    return marks[node];
}

void planVisit(Node node, unsigned verbs) {
    // The lacks of a task's node are looked up later, as the survey may still add to them.
    visits.add({node, verbs, influence::edgesFrom(node), isTask(node) ? none : markOf(node).firstLack});
}

void setStanding(Node task, Standing standing) {
    suspects -= isSuspect(seen[task].standing);
    seen[task].standing = standing;
    planVisit(task, does::Give);
}

void addLack(Node task, Node object, bool isSema, unsigned metBy) {
    lacks.add({task, object, isSema, metBy, markOf(object).firstLack});
    markOf(object).firstLack = uint32_t(lacks.size() - 1);
    seen[task].unmet = ++seen[task].lackCount;
}

void surveyWait(const Wait& wait, Node task) {
    if (const TaskState* const holder = wait.lockHolder())
        return addLack(task, influence::nodeOf(*holder), false, does::Give);
    // One of several objects may be missing only because a task has borrowed it since the search began.
    const unsigned metBy = wait.awaitedObject(1).address ? does::Borrow : does::Give;
    for (size_t index = 0;; ++index) {
        const AwaitedObject object = wait.awaitedObject(index);
        if (!object.address)
            return;
        if (object.isMissing)
            addLack(task, influence::nodeAt(object.address), object.isSema, metBy);
        // A RESERVE holds ENTERs up merely by waiting.
        if (!object.isSema)
            seen[task].raisesBy |= does::Borrow;
    }
}

/// Narrows down which locks a task that is not ready can give back without taking them first.
void surveySections(const TaskState& task, Seen& its) {
    const bool isInResume = task.continuation.purpose == Schedule::Resume && !task.continuation.isEmpty();
    if (task.state == State::Dormant) {
        its.raisesBy = does::Give;
    } else if ((task.state == State::Blocked || isInResume) && task.openSections.isComplete) {
        its.raisesBy = does::Give;
        its.nextHeld = uint32_t(heldObjects.size());
        for (const OpenSections::Section& section : task.openSections)
            heldObjects.add(influence::nodeAt(section.object));
        its.heldEnd = uint32_t(heldObjects.size());
    }
}

void survey(Node node) {
    const TaskState& task = *allTasks().tasks[node];
    Seen& its = seen[node] = {Standing::Resting, 0, does::Give | does::Borrow, uint32_t(lacks.size())};
    const Schedule* schedule = nullptr;
    anyActive |= task.state != State::Dormant;
    if (task.state == State::Ready || task.lastChange > changesAtBeginning) {
        anyGoesOn = true;
        return setStanding(node, Standing::Free);
    }
    surveySections(task, its);
    if (task.state == State::Blocked) {
        surveyWait(*task.wait, node);
        if (its.lackCount == 0) {
            anyGoesOn = true;
            return setStanding(node, Standing::Free);
        }
        its.standing = Standing::Waiting;
        its.wokenBy = does::Stop;
        ++suspects;
        return;
    }
    if (task.state == State::Dormant) {
        schedule = &task.start;
        its.wokenBy = does::Activate;
    } else {
        schedule = &task.continuation;
        its.wokenBy = does::Continue | does::Stop;
    }
    // Any task that goes on might enable or trigger the interrupt of a schedule that cannot fire by itself.
    anyGoesOn |= schedule->canFire();
    if (!schedule->isEmpty())
        setStanding(node, Standing::Free);
}

/// Applies verbs to a node. `Give` raises a count for good, and comes with `Borrow`, which may only restore
/// one.
void reach(Node node, unsigned verbs) {
    if (isTask(node)) {
        if (phase == Phase::Freeing && seen[node].standing != Standing::Free && verbs & seen[node].wokenBy)
            setStanding(node, Standing::Free);
    } else if (unsigned& reached = markOf(node).reached[phase == Phase::Excusing]; verbs & ~reached) {
        planVisit(node, reached |= verbs);
    }
}

void meet(Lack& lack, unsigned verbs) {
    Seen& waiter = seen[lack.task];
    if (waiter.standing == Standing::LockedOut && verbs & holding)
        return setStanding(lack.task, Standing::Excused);
    if (waiter.standing != Standing::Waiting)
        return;
    if (phase == Phase::Excusing)
        return setStanding(lack.task, Standing::Excused);
    lack.metBy = 0;
    if (--waiter.unmet == 0)
        setStanding(lack.task, Standing::Free);
}

/// What a task passes on along one of its edges.
unsigned effectOf(Node task, unsigned verbs) {
    const bool gives = verbs & (does::Give | does::Borrow);
    const bool raises = phase == Phase::Excusing ? gives : verbs & seen[task].raisesBy;
    return (verbs & controlling) | (gives ? unsigned(does::Borrow) : 0) | (raises ? unsigned(does::Give) : 0);
}

/// Follows one edge or lack of the latest visit, or ends that visit.
void spread() {
    Visit& visit = visits[visits.size() - 1];
    if (visit.edges.first != visit.edges.last) {
        const influence::Edge& edge = *visit.edges.first++;
        return reach(edge.target, isTask(visit.node) ? effectOf(visit.node, edge.verbs) : visit.verbs);
    }
    if (isTask(visit.node) && visit.verbs != 0 && seen[visit.node].nextHeld != seen[visit.node].heldEnd)
        return reach(heldObjects[seen[visit.node].nextHeld++], does::Give | does::Borrow | holding);
    // The lacks are taken off a task's node as they are met, since no later phase needs them.
    uint32_t& next = isTask(visit.node) ? markOf(visit.node).firstLack : visit.lack;
    if (next == none)
        return visits.setSize(visits.size() - 1);
    Lack& lack = lacks[next];
    next = lack.next;
    if (visit.verbs & lack.metBy)
        meet(lack, visit.verbs);
}

void judge(Node task) {
    Seen& its = seen[task];
    if (its.standing != Standing::Waiting)
        return planVisit(task, 0);
    bool hasRunOutOfWork = false;
    for (const Lack* lack = &lacks[its.firstLack]; lack != &lacks[its.firstLack] + its.lackCount; ++lack) {
        if (lack->metBy == 0)
            continue;
        const influence::Use use =
            lack->isSema ? influence::useOfSema(task, lack->object) : influence::Use::Lock;
        if (use == influence::Use::Lock)
            its.standing = Standing::LockedOut;
        hasRunOutOfWork |= use == influence::Use::Supply;
    }
    if (its.standing == Standing::Waiting && hasRunOutOfWork)
        setStanding(task, Standing::Excused);
}

void step() {
    const bool isForEachTask = phase == Phase::Survey || phase == Phase::Judgement;
    if (isForEachTask && nextTask < seen.size())
        return phase == Phase::Survey ? survey(nextTask++) : judge(nextTask++);
    if (!isForEachTask && suspects != 0 && visits.size() != 0)
        return spread();
    nextTask = 0;
    phase = suspects == 0 || !anyGoesOn ? Phase::Done : Phase(int(phase) + 1);
}

} // namespace

void prepare() {
    seen.setSize(allTasks().count);
    marks.setSize(influence::nodeCount());
    lacks.reserve(allTasks().count);
    visits.reserve(influence::nodeCount());
}

void begin() {
    ++search;
    changesAtBeginning = changeCount();
    phase = Phase::Survey;
    nextTask = 0;
    suspects = 0;
    anyActive = anyGoesOn = false;
    lacks.setSize(0);
    heldObjects.setSize(0);
    visits.setSize(0);
}

bool isSearching() { return phase != Phase::Done; }

bool advance(size_t& steps) {
    for (; steps != 0 && isSearching(); --steps)
        step();
    return !isSearching();
}

bool isStandstill() { return anyActive && !anyGoesOn; }
size_t stalledCount() { return suspects; }

bool isStalled(const TaskState& task) { return isSuspect(seen[influence::nodeOf(task)].standing); }

} // namespace pearlrt::stalls
