#include "real_time.hpp"

#include <pearl/base.hpp>
#include <stdio.h>

namespace pearlrt::platform {
namespace {

/// The number in a file, or -1.
int64_t readSetting(const char* path) {
    long long value = -1;
    if (FILE* const file = fopen(path, "re")) {
        if (fscanf(file, "%lld", &value) != 1)
            value = -1;
        fclose(file);
    }
    return value;
}

} // namespace

RealTimeGrant realTimeGrant() {
    // This is the default of the two settings in sched(7). Newer kernels also keep as much for ordinary
    // threads that are starved, whatever the settings say, so no more is ever taken.
    constexpr RealTimeGrant usual{950 * millisecond, second};
    const int64_t runtime = readSetting("/proc/sys/kernel/sched_rt_runtime_us");
    const int64_t period = readSetting("/proc/sys/kernel/sched_rt_period_us");
    if (runtime <= 0 || period <= 0)
        return usual;
    const int64_t window = period < usual.period ? period : usual.period;
    const int64_t granted = runtime * window / period, most = usual.runtime * window / usual.period;
    return {granted < most ? granted : most, window};
}

} // namespace pearlrt::platform
