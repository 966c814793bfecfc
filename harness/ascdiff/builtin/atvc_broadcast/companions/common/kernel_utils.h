// The one constant that broadcast_compute.h gets through this header.
#pragma once

#include "kernel_operator.h"

namespace ATVC {
constexpr int32_t UB_ALIGN_32 = AscendC::ONE_BLK_SIZE;
}
