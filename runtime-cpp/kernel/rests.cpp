#include "rests.hpp"

#include "../platform/real_time.hpp"
#include "pacing.hpp"
#include "scheduler.hpp"

namespace pearlrt::rests {
namespace {

Pacing* pacing;

} // namespace

bool isOn;

void enable() {
    const platform::RealTimeGrant grant = platform::realTimeGrant();
    pacing = new Pacing(grant.runtime, grant.period);
    isOn = true;
}

int readyPriority() { return firstReadyTask() ? firstReadyTask()->priority : 0; }

bool takeIfOverdrawn(int interruptedPriority) {
    static Time lastTime;
    static Duration lastUsed = platform::threadTime();
    const Time time = currentTime();
    const Duration used = platform::threadTime();
    pacing->account(time - lastTime, used - lastUsed);
    lastTime = time;
    lastUsed = used;
    const int next = readyPriority();
    if (next == 0)
        return false;
    // A task whose waits are too short for the thread to sleep is never interrupted.
    if (const Duration rest = pacing->rest(interruptedPriority ? interruptedPriority : next, next)) {
        requestAttentionAt(time + rest);
        Watch::sleep();
        return true;
    }
    if (pacing->isOverdrawn())
        requestAttentionAt(currentTime() + Pacing::retryInterval);
    return false;
}

} // namespace pearlrt::rests
