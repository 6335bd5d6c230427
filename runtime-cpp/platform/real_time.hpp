// What the system grants to threads of the real-time class.
#pragma once

#include <stdint.h>

namespace pearlrt::platform {

/// Such threads may compute for `runtime` microseconds in each `period`; then the system stops them.
struct RealTimeGrant {
    int64_t runtime;
    int64_t period;
};

RealTimeGrant realTimeGrant();

} // namespace pearlrt::platform
