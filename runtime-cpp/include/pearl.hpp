// Everything that generated code needs. A module with inserted C++ adds <pearl/inserted.hpp>.
#pragma once

#include "pearl/base.hpp"
#include "pearl/io.hpp"
#include "pearl/module.hpp"
#include "pearl/signals.hpp"
#include "pearl/tasks.hpp"
