// When the program searches for stalls, and what it does about them (7.9).
//
// Each of the functions that search names new stalls on stderr, and ends the program at a standstill.
#pragma once

#include "scheduler.hpp"

namespace pearlrt::watchdog {

/// Called once the modules are initialised, before any task runs.
void start(const Module* firstModule);

/// Carries out a whole search at once, and tells how many steps it took.
size_t searchNow();

/// For virtual time, when all tasks wait. It searches as often as costs little beside the work of the tasks.
void searchBeforeJump();

/// For virtual time, at each tick of the processor. It searches only if the clock has stood for many ticks.
void searchWhileComputing();

/// For the real clock. If tasks have run, it has a timer search soon, a few microseconds at a time.
void searchSoon();

bool anyStall();

} // namespace pearlrt::watchdog
