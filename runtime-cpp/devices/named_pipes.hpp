// Waiting for the other end of a named pipe, as `Pipe` and a pipe in the folder of a `Disc` do.
#pragma once

#include "../io/inlet.hpp"

namespace pearlrt::named_pipes {

/// Comes before `awaitOtherEnd`. Sets errno and returns false if it fails.
bool prepare();

/// Blocks the executing task until it is worth looking for the other end again.
void awaitOtherEnd(Urgency urgency, const char* name);

/// An end has been opened, so the tasks that wait look again at once.
void announceEnd();

/// Whether the reading end of a pipe, which `inlet` is attached to, has a writer or has had one.
bool hasWriter(Inlet& inlet, int descriptor);

} // namespace pearlrt::named_pipes
