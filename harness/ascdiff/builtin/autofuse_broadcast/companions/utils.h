// The two utilities that broadcast.h takes from its neighbour of this name.
#pragma once

constexpr uint32_t MAX_REPEAT_TIME = AscendC::MAX_REPEAT_TIMES;

namespace KernelUtils {
template <typename T>
constexpr __aicore__ inline uint16_t BlkSize()
{
    return AscendC::ONE_BLK_SIZE / sizeof(T);
}
}  // namespace KernelUtils
