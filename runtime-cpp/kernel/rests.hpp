// Makes computing tasks rest now and then, so that the system never has to stop a real-time thread.
#pragma once

namespace pearlrt::rests {

/// Called once the thread is in a real-time class.
void enable();

extern bool isOn;

/// The priority of the task that is to run next; 0 if none is ready.
int readyPriority();

/// Lets the thread rest if it must, and if no urgent task has to wait for that. Tells whether it has. The
/// argument is the `readyPriority` from before the events that have just been served.
bool takeIfOverdrawn(int interruptedPriority);

} // namespace pearlrt::rests
