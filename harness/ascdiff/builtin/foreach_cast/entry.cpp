// Runs ForeachCastND. One build serves all four pairs of types, since the tiling has their key.
#include "kernel_operator.h"

// Upstream's build generates this from the host's definition, without the last field.
struct ForeachCommonTilingData {
    uint64_t inputsTensorUbSize;
    int64_t tensorDataCountList[256];
    uint16_t tensorStartList[50];
    uint16_t tensorEndList[50];
    int64_t tensorStartOffsetList[50];
    int64_t tensorEndOffsetList[50];
    int64_t tilingKey;
};

#include "foreach_cast.h"

template <typename From, typename To>
__aicore__ inline void Convert(GM_ADDR x, GM_ADDR y, const ForeachCommonTilingData &data)
{
    ForeachCast::ForeachCastND<From, To> kernel;
    kernel.Init(x, y, nullptr, &data);
    kernel.Process();
}

extern "C" __global__ __aicore__ void foreach_cast(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(ForeachCommonTilingData);
    GET_TILING_DATA_WITH_STRUCT(ForeachCommonTilingData, data, tiling);
    switch (data.tilingKey) {
        case 13: Convert<float, half>(x, y, data); break;
        case 14: Convert<half, float>(x, y, data); break;
        case 15: Convert<float, bfloat16_t>(x, y, data); break;
        default: Convert<bfloat16_t, float>(x, y, data); break;
    }
}
