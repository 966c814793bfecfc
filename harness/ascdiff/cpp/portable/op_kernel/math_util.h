// Stands in for opbase's header of this name when no checkout offers it. Valid on a device too.
#pragma once

#include <type_traits>

#include "kernel_operator.h"

namespace Ops {
namespace Base {

// Rounding up works in a wider unsigned type, as opbase's does, and has no guard against zero.
template <typename T> __aicore__ inline T CeilDiv(T value, T divisor)
{
    using Wide = std::conditional_t<(sizeof(T) < 4), uint32_t, uint64_t>;
    return T((Wide(value) + Wide(divisor) - 1) / Wide(divisor));
}

template <typename T> __aicore__ inline T CeilAlign(T value, T unit)
{
    return T(uint64_t(CeilDiv(value, unit)) * uint64_t(unit));
}

template <typename T> __aicore__ inline T FloorDiv(T value, T divisor) { return value / divisor; }
template <typename T> __aicore__ inline T FloorAlign(T value, T unit) { return FloorDiv(value, unit) * unit; }

}  // namespace Base
}  // namespace Ops
