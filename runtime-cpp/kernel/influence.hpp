// Who may act on whom: the deeds of all modules, joined into one graph when the program starts.
#pragma once

#include "scheduler.hpp"

namespace pearlrt::influence {

/// Stands for a task, a SEMA or BOLT, an array of them, or a group of such things. The nodes of the tasks
/// come first, in the order of `allTasks`.
using Node = uint32_t;

/// From a task an edge leads to what it may act on, also in the procedures that it calls. From an array or a
/// group one leads to each member, with all verbs.
struct Edge {
    Node target;
    unsigned verbs;
};

struct Edges {
    const Edge* first;
    const Edge* last;

    const Edge* begin() const { return first; }
    const Edge* end() const { return last; }
};

/// Builds the graph. The SEMAs must still have their first values.
void learn(const Module* firstModule);

size_t nodeCount();
Edges edgesFrom(Node node);

inline Node nodeOf(const TaskState& task) { return Node(task.number - 1); }

/// The narrowest node that covers a SEMA or BOLT.
Node nodeAt(const void* object);

/// What a SEMA is to a task that waits for it.
enum class Use {
    /// Whoever takes it is meant to give it back.
    Lock,
    /// Only other tasks release it.
    SignalFromOthers,
    /// It counts work that no task makes, or that the waiting one may make itself.
    Supply
};

Use useOfSema(Node task, Node sema);

} // namespace pearlrt::influence
