// What the kernel needs from the operating system: clocks, an alarm, process signals and waiting.
#pragma once

#include <poll.h>
#include <stddef.h>
#include <stdint.h>

namespace pearlrt::platform {

constexpr int64_t never = INT64_MAX;

// All times are microseconds.

int64_t monotonicTime();
int64_t unixTime();

/// The processor time of the whole process, and of the calling thread.
int64_t processorTime();
int64_t threadTime();

/// How far local time is ahead of UTC at a Unix time.
int64_t zoneOffset(int64_t time);

/// Stores the ten characters YYYY-MM-DD for the reading of a clock that counts from 1970.
void formatDate(int64_t reading, char* text);

/// Makes alarms and caught process signals call `notify`, which must be async-signal-safe. It runs on the
/// calling thread, whichever thread the system hands a signal to.
void initialiseSignals(void (*notify)());

/// Creates the alarm of the real clock. Sets errno on failure, as does the next.
bool createAlarm();

/// Starts an alarm that rings each time the calling thread has computed for `interval`.
bool startProcessorTicks(int64_t interval);

/// Rings once at a monotonic time, or `never`.
void setAlarm(int64_t time);

void stopAlarm();

/// Catches a process signal. If it is `fatal`, repeating it after a second kills at once.
void catchSignal(int number, bool fatal);

/// Catches, as `fatal`, the signals by which a user or a limit of time ends a program.
void catchEndingSignals();

/// Such as `SIGINT`, for one of those; and such as `Segmentation fault`, for any.
const char* nameOfEndingSignal(int number);
const char* describeSignal(int number);

/// The signals caught since the last call, as a set of bits.
uint32_t takeSignals();

[[noreturn]] void dieOfSignal(int number);

/// Calls `handler` on a stack of its own when the program crashes; the process then dies as usual.
void catchCrashes(void (*handler)(int number, const void* address));

/// Marks the descriptors that are ready now, and tells whether there are any.
bool isAnyReady(pollfd* descriptors, size_t count);

/// Sleeps until a descriptor is ready or `flag` is set by `notify`, but no longer than `longest`.
void sleepUnless(const volatile int& flag, pollfd* descriptors, size_t count, int64_t longest);

/// Whether a descriptor leads to the terminal from which the program is used, rather than to a serial line.
bool isTerminalOfUser(int descriptor);

/// Each returns 0 or an error number.
int requestRealTimeClass();
int lockMemory();

/// Gives the descriptors 0 to 2 a stand-in that fails if they are closed, so that no file takes them.
void reserveStandardDescriptors();

} // namespace pearlrt::platform
