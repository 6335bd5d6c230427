// What the start of a program tells SEMAs and BOLTs. Their statements are in <pearl/tasks.hpp>.
#pragma once

#include <pearl/module.hpp>

namespace pearlrt {

/// How many SEMAs or BOLTs a name stands for, or how many share the indices before `firstDimension`.
size_t elementsOf(const ObjectName& entry, int firstDimension = 0);

/// Makes the names of all modules' SEMAs and BOLTs known to listings.
void learnObjectNames(const Module& firstModule);

/// Keeps all SEMAs and BOLTs off their inline paths, of which the trace would learn nothing.
void traceSynchronisation();

} // namespace pearlrt
