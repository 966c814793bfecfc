// The families of register calls, and the other names that only the 950 has.
#pragma once

#include "numeric_limits.h"
#include "register_chip_moves.h"
#include "register_lanes.h"
#include "register_math.h"
#include "register_transfers.h"
#include "vector_functions.h"

#undef ASCDIFF_LANE
