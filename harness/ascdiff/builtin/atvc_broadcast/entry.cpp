// Runs ATVC's BroadcastCompute on one tile. The build defines DTYPE_X and PATTERN_ID.
#include "kernel_operator.h"

#include "../tiles/staged_tile.h"
#include "common/type_list.h"
#include "broadcast/kernel/broadcast_compute.h"

struct AtvcBroadcastTiling {
    uint32_t dimA;
    uint32_t dimB;
    uint32_t inputOffset;
};

// ATVC's own OpTraits comes in a header that needs the host's graph library.
struct OneInputTraits {
    struct In {
        using types = ATVC::TypeList<DTYPE_X>;
    };
};

extern "C" __global__ __aicore__ void atvc_broadcast(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                     GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(AtvcBroadcastTiling);
    GET_TILING_DATA_WITH_STRUCT(AtvcBroadcastTiling, data, tiling);
    AscendC::TPipe pipe;
    StagedTile<DTYPE_X> tile(pipe, data.inputOffset + data.dimA, data.dimA * data.dimB);
    tile.Load(x);
    ATVC::BroadcastCompute<OneInputTraits> broadcast;
    broadcast.Compute<PATTERN_ID>(tile.src, data.inputOffset, tile.dst, data.dimA, data.dimB);
    tile.Store(y);
}
