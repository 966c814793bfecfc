// Runs BroadcastToUb. One build serves every element type, which the tiling names.
#include "kernel_operator.h"

#include "broadcast_to_with_ub.h"

// Upstream's build generates this from the host's definition, without the last field.
struct BroadcastToTilingData {
    int64_t tilingKey;
    int64_t dFactor;
    uint8_t doubleMode;
    uint8_t uAxisCnt;
    uint8_t bufferCnt;
    uint8_t blockAxis;
    uint32_t tensorSize;
    int64_t usedCoreCnt;
    int64_t ntcALen;
    int64_t tcALen;
    int64_t ntcBLen;
    int64_t tcBLen;
    int64_t ntcULen;
    int64_t tcULen;
    int64_t aLpUnit;
    int64_t uLpUnit;
    int64_t uInOffset;
    int64_t uOutOffset;
    int32_t isUNotB;
    int32_t isLastDimB;
    int32_t aAxesNum;
    int32_t bAxesNum;
    uint64_t xSrcStride[5];
    uint32_t xDstStride[5];
    uint32_t xSize[5];
    int64_t aAxesParams[24];
    int64_t bAxesParams[16];
    int64_t elementType;
};

constexpr int64_t SHORT_ROWS_KEY = 11005;

template <typename T, bool shortRows>
__aicore__ inline void Run(GM_ADDR x, GM_ADDR y, const BroadcastToTilingData &data)
{
    AscendC::TPipe pipe;
    BrcTo::BroadcastToUb<T, BroadcastToTilingData, shortRows> kernel;
    kernel.Init(x, y, &data, &pipe);
    kernel.Process();
}

template <typename T>
__aicore__ inline void RunAs(GM_ADDR x, GM_ADDR y, const BroadcastToTilingData &data)
{
    if (data.tilingKey == SHORT_ROWS_KEY) {
        Run<T, true>(x, y, data);
    } else {
        Run<T, false>(x, y, data);
    }
}

extern "C" __global__ __aicore__ void broadcast_to(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(BroadcastToTilingData);
    GET_TILING_DATA_WITH_STRUCT(BroadcastToTilingData, data, tiling);
    // In the order of ELEMENT_TYPES in the port's tiling.
    switch (data.elementType) {
        case 0: RunAs<uint8_t>(x, y, data); break;
        case 1: RunAs<uint16_t>(x, y, data); break;
        case 2: RunAs<uint32_t>(x, y, data); break;
        case 3: RunAs<int32_t>(x, y, data); break;
        case 4: RunAs<float>(x, y, data); break;
        default: RunAs<uint64_t>(x, y, data); break;
    }
}
