// The operations of chapter 4. A check is one inline test and a jump to a cold function that gets the
// source position as a constant.
#pragma once

#include "values/arrays.hpp"
#include "values/bits.hpp"
#include "values/fixed.hpp"
#include "values/floats.hpp"
#include "values/strings.hpp"
#include "values/times.hpp"
