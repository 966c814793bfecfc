// Runs ATVC's BroadcastCompute on one tile.
#include "kernel_operator.h"

#include "../tiles/staged_tile.h"
#include "common/type_list.h"
#include "broadcast/kernel/broadcast_compute.h"

struct AtvcBroadcastTiling {
    uint32_t elementType;
    int32_t patternID;
    uint32_t dimA;
    uint32_t dimB;
    uint32_t inputOffset;
};

// ATVC's own OpTraits comes in a header that needs the host's graph library.
template <typename T>
struct OneInputTraits {
    struct In {
        using types = ATVC::TypeList<T>;
    };
};

template <typename T>
__aicore__ inline void BroadcastTile(GM_ADDR x, GM_ADDR y, const AtvcBroadcastTiling &tiling)
{
    const uint32_t offset = tiling.inputOffset;
    AscendC::TPipe pipe;
    StagedTile<T> tile(pipe, offset + tiling.dimA, tiling.dimA * tiling.dimB);
    tile.Load(x);
    ATVC::BroadcastCompute<OneInputTraits<T>> broadcast;
    if (tiling.patternID == ATVC::AB_PATTERN::ABA) {
        broadcast.template Compute<ATVC::AB_PATTERN::ABA>(tile.src, offset, tile.dst, tiling.dimA,
                                                          tiling.dimB);
    } else {
        broadcast.template Compute<ATVC::AB_PATTERN::AB>(tile.src, offset, tile.dst, tiling.dimA,
                                                         tiling.dimB);
    }
    tile.Store(y);
}

extern "C" __global__ __aicore__ void atvc_broadcast(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                     GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(AtvcBroadcastTiling);
    GET_TILING_DATA_WITH_STRUCT(AtvcBroadcastTiling, data, tiling);
    // One build serves every type, in the order of the port's ELEMENT_TYPES.
    switch (data.elementType) {
        case 0: return BroadcastTile<float>(x, y, data);
        case 1: return BroadcastTile<int32_t>(x, y, data);
        case 2: return BroadcastTile<uint32_t>(x, y, data);
        case 3: return BroadcastTile<half>(x, y, data);
        case 4: return BroadcastTile<int16_t>(x, y, data);
        case 5: return BroadcastTile<int8_t>(x, y, data);
        case 6: return BroadcastTile<uint8_t>(x, y, data);
        default: return BroadcastTile<int64_t>(x, y, data);
    }
}
