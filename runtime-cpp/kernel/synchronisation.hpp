// What the start of a program tells SEMAs and BOLTs. Their statements are in <pearl/tasks.hpp>.
#pragma once

#include <pearl/module.hpp>

namespace pearlrt {

/// Makes the names of all modules' SEMAs and BOLTs known to listings.
void learnObjectNames(const Module& firstModule);

/// Keeps all SEMAs and BOLTs off their inline paths, of which the trace would learn nothing.
void traceSynchronisation();

} // namespace pearlrt
