// What inserted C++ may rely on (2.7). Only modules that have some include this.
#pragma once

#include "signal_classes.hpp"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace pearlrt {

/// Control over the program as a whole.
struct Control {
    /// Sets the status of a normal end of the program.
    static void setExitCode(int status);
};

} // namespace pearlrt
