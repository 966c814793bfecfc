// Runs graph-autofusion's Broadcast on one tile.
#include "kernel_operator.h"

#include "../tiles/staged_tile.h"

// The generator pastes these three after an open namespace, in this order.
using namespace AscendC;
#include "utils.h"
#include "duplicate.h"
#include "broadcast.h"

struct AutofuseBroadcastTiling {
    uint32_t elementType;
    uint32_t srcShape[4];  // Zero past the rank.
    uint32_t dstShape[4];
    uint32_t stride;
    uint32_t srcCount;
    uint32_t dstCount;
    uint32_t scratchBytes;
};

template <typename T>
__aicore__ inline void BroadcastTile(GM_ADDR x, GM_ADDR y, const AutofuseBroadcastTiling &tiling)
{
    TPipe pipe;
    StagedTile<T> tile(pipe, tiling.srcCount, tiling.dstCount);
    tile.Load(x);
    TBuf<TPosition::VECCALC> scratchBuffer;
    pipe.InitBuffer(scratchBuffer, tiling.scratchBytes);
    LocalTensor<uint8_t> scratch = scratchBuffer.Get<uint8_t>();

    const uint32_t *before = tiling.srcShape;
    const uint32_t *after = tiling.dstShape;
    if (after[3] != 0) {
        Broadcast(tile.dst, tile.src, before[0], before[1], before[2], before[3], after[0], after[1],
                  after[2], after[3], scratch, tiling.stride);
    } else {
        Broadcast(tile.dst, tile.src, before[0], before[1], before[2], after[0], after[1], after[2],
                  scratch, tiling.stride);
    }
    tile.Store(y);
}

extern "C" __global__ __aicore__ void autofuse_broadcast(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                         GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(AutofuseBroadcastTiling);
    GET_TILING_DATA_WITH_STRUCT(AutofuseBroadcastTiling, data, tiling);
    // One build serves all ten types, in the order of the port's ELEMENT_TYPES.
    switch (data.elementType) {
        case 0: return BroadcastTile<float>(x, y, data);
        case 1: return BroadcastTile<half>(x, y, data);
        case 2: return BroadcastTile<int32_t>(x, y, data);
        case 3: return BroadcastTile<uint32_t>(x, y, data);
        case 4: return BroadcastTile<int16_t>(x, y, data);
        case 5: return BroadcastTile<uint16_t>(x, y, data);
        case 6: return BroadcastTile<int8_t>(x, y, data);
        case 7: return BroadcastTile<uint8_t>(x, y, data);
        case 8: return BroadcastTile<int64_t>(x, y, data);
        default: return BroadcastTile<uint64_t>(x, y, data);
    }
}
