// Stands in for opbase's header of this name when no checkout offers it. Valid on a device too.
#pragma once

#include "kernel_operator.h"

namespace Ops {
namespace Base {

__aicore__ inline constexpr uint32_t GetUbBlockSize() { return 32; }
__aicore__ inline constexpr uint32_t GetVRegSize() { return 256; }

}  // namespace Base
}  // namespace Ops
