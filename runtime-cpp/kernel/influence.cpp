#include "influence.hpp"

#include "array.hpp"
#include "synchronisation.hpp"

namespace pearlrt::influence {
namespace {

constexpr unsigned taking = does::Take | does::Borrow, giving = does::Give | does::Borrow, allVerbs = ~0u;

/// A declared SEMA, BOLT or array, or an element that some deed singles out.
struct Place {
    const void* address;
    /// Null for an element, which is sorted behind its array even if both have one address.
    const ObjectName* declared;

    uintptr_t key() const { return uintptr_t(address) + !declared; }
};

/// A deed, and the last walk through the deeds that has come by it.
struct Row {
    const Deed* deed;
    size_t walk;

    uintptr_t key() const { return uintptr_t(deed->doer); }
};

struct Facts {
    size_t firstEdge = 0;
    /// For an element, the node of its array; otherwise its own.
    Node whole = 0;
    /// All that any task does to this very node.
    unsigned verbs = 0;
    /// Whether some task gives it without ever taking it.
    bool isSignalled = false;
    /// The least and the greatest first value of its SEMAs.
    uint32_t leastPreset = 0, greatestPreset = 0;
};

GrowingArray<Place> places;
GrowingArray<Row> rows;
GrowingArray<Facts> facts;
GrowingArray<Edge> edges;
size_t lastWalk;

/// Two groups stand between the nodes of the tasks and those of the places.
Node referenced, everything, firstPlace;

/// Calls `visit` for the nodes through which a task can act on the SEMA or BOLT of `node`.
template <class Visit>
void forEachCover(Node node, Visit visit) {
    const Node whole = facts[node].whole;
    visit(node);
    visit(whole);
    if ((facts[node].verbs | facts[whole].verbs | facts[everything].verbs) & does::Bind)
        visit(referenced);
    visit(everything);
}

void collectPlaces(const Module* firstModule) {
    for (const Module* module = firstModule; module; module = module->next) {
        for (const ObjectName* name = module->names; name != module->names + module->nameCount; ++name)
            places.add({name->address, name});
        for (const Deed* deed = module->deeds; deed != module->deeds + module->deedCount; ++deed) {
            rows.add({deed, 0});
            if (deed->scope == Deed::Element)
                places.add({deed->object, nullptr});
        }
    }
    rows.sort();
    places.sort();
    size_t kept = 0;
    for (const Place& place : places)
        if (kept == 0 || places[kept - 1].key() != place.key())
            places[kept++] = place;
    places.setSize(kept);
}

void describePlaces() {
    Node whole = everything;
    for (Node node = firstPlace; node < nodeCount(); ++node) {
        const Place& place = places[node - firstPlace];
        facts[node].whole = whole = place.declared ? node : whole;
        if (!places[whole - firstPlace].declared->isSema)
            continue;
        const Sema* sema = static_cast<const Sema*>(place.address);
        uint32_t &least = facts[node].leastPreset, &greatest = facts[node].greatestPreset;
        least = sema->count;
        for (size_t left = place.declared ? elementsOf(*place.declared) : 1; left; --left, ++sema) {
            least = sema->count < least ? sema->count : least;
            greatest = sema->count > greatest ? sema->count : greatest;
        }
    }
}

Node targetOf(const Deed& deed) {
    switch (deed.scope) {
    case Deed::Task:
        return nodeOf(*static_cast<const Task*>(deed.object)->state);
    case Deed::Declared:
        return facts[nodeAt(deed.object)].whole;
    case Deed::Element:
        return nodeAt(deed.object);
    case Deed::Referenced:
        return referenced;
    default:
        return everything;
    }
}

template <class Visit>
void forEachRowOf(const void* doer, Visit visit) {
    for (size_t index = rows.countBelow(uintptr_t(doer));
         index < rows.size() && rows[index].deed->doer == doer; ++index)
        visit(rows[index]);
}

/// The verbs of a deed, and those of the procedures to which it hands its object on.
unsigned verbsOf(const Deed& deed, size_t walk) {
    unsigned verbs = deed.verbs;
    if (deed.callee)
        forEachRowOf(deed.callee, [&](Row& row) {
            if (row.deed->scope == Deed::Parameter && row.deed->parameter == deed.argument &&
                row.walk != walk) {
                row.walk = walk;
                verbs |= verbsOf(*row.deed, walk);
            }
        });
    return verbs;
}

/// What one doer does to each node. It is all zeros between two doers.
GrowingArray<unsigned> verbsOn;

void addEdge(Node target, unsigned verbs) {
    if (verbs != 0 && verbsOn[target] == 0)
        edges.add({target, 0});
    verbsOn[target] |= verbs;
}

/// Adds edges for the deeds of `doer` and of all that it calls.
void addDeeds(const void* doer, size_t walk) {
    forEachRowOf(doer, [walk](Row& row) {
        const Deed& deed = *row.deed;
        if (deed.scope == Deed::Parameter || row.walk == walk)
            return;
        row.walk = walk;
        if (deed.scope == Deed::Call)
            addDeeds(deed.callee, walk);
        else
            addEdge(targetOf(deed), verbsOf(deed, ++lastWalk));
    });
}

void addTask(const TaskInfo& task) {
    const size_t first = facts[nodeOf(*task.task->state)].firstEdge = edges.size();
    addDeeds(task.task, ++lastWalk);
    for (Edge* edge = edges.begin() + first; edge != edges.end(); ++edge) {
        Facts& target = facts[edge->target];
        target.verbs |= edge->verbs = verbsOn[edge->target];
        target.isSignalled |= edge->verbs & giving && !((edge->verbs | verbsOn[target.whole]) & taking);
    }
    for (Edge* edge = edges.begin() + first; edge != edges.end(); ++edge)
        verbsOn[edge->target] = 0;
}

void addMembers() {
    facts[referenced].firstEdge = edges.size();
    for (Node node = 0; node < nodeCount(); ++node)
        if (facts[node].verbs & does::Bind)
            edges.add({node, allVerbs});
    facts[everything].firstEdge = edges.size();
    for (Node node = 0; node < nodeCount(); ++node)
        if (node < referenced || node >= firstPlace)
            edges.add({node, allVerbs});
    for (Node node = firstPlace; node < nodeCount(); ++node) {
        facts[node].firstEdge = edges.size();
        for (Node element = node + 1; element < nodeCount() && facts[element].whole == node; ++element)
            edges.add({element, allVerbs});
    }
    facts[nodeCount()].firstEdge = edges.size();
}

} // namespace

void learn(const Module* firstModule) {
    referenced = Node(allTasks().count);
    everything = referenced + 1;
    firstPlace = everything + 1;
    collectPlaces(firstModule);
    facts.setSize(nodeCount() + 1);
    verbsOn.setSize(nodeCount());
    for (Node node = 0; node < firstPlace; ++node)
        facts[node].whole = node;
    describePlaces();
    for (const Module* module = firstModule; module; module = module->next)
        for (const TaskInfo* task = module->tasks; task != module->tasks + module->taskCount; ++task)
            addTask(*task);
    // An initial value binds a reference without any task.
    forEachRowOf(nullptr, [](const Row& row) {
        if (row.deed->scope != Deed::Call)
            facts[targetOf(*row.deed)].verbs |= row.deed->verbs & does::Bind;
    });
    addMembers();
}

size_t nodeCount() { return firstPlace + places.size(); }

Edges edgesFrom(Node node) {
    return {edges.begin() + facts[node].firstEdge, edges.begin() + facts[node + 1].firstEdge};
}

Node nodeAt(const void* object) {
    const size_t count = places.countBelow(Place{object, nullptr}.key() + 1);
    if (count == 0)
        return everything;
    const Node last = Node(firstPlace + count - 1);
    return places[count - 1].address == object ? last : facts[last].whole;
}

Use useOfSema(Node task, Node sema) {
    unsigned own = 0, ofAll = 0;
    bool isSignalled = false;
    forEachCover(sema, [&](Node cover) {
        for (const Edge& edge : edgesFrom(task))
            own |= edge.target == cover ? edge.verbs : 0;
        ofAll |= facts[cover].verbs;
        isSignalled |= facts[cover].isSignalled;
    });
    // A task that gives back all that it takes consumes nothing, so the SEMA can only be held by others.
    if ((own & taking) == does::Borrow && (facts[sema].leastPreset != 0 || ofAll & does::Preset))
        return Use::Lock;
    const Facts& whole = facts[facts[sema].whole];
    const bool isFromOthers = ofAll & giving && !(own & giving);
    if (isFromOthers)
        return Use::SignalFromOthers;
    return whole.leastPreset == 1 && whole.greatestPreset == 1 && !isSignalled ? Use::Lock : Use::Supply;
}

} // namespace pearlrt::influence
