// The modes that memory-based and register calls share.
#pragma once

#include "vector.h"

namespace AscendC {

ASCDIFF_ENUM(CMPMODE, LT, GT, EQ, LE, GE, NE)
ASCDIFF_ENUM(ReduceType, NONE = -1, SUM, MAX, MIN)

}  // namespace AscendC
