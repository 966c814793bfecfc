// y = x, tile by tile. The buffer is sized for the whole tensor and not for one tile.
#include "common.h"

struct Tiling {
    uint32_t total;
};

extern "C" __global__ __aicore__ void untiled_buffer(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    constexpr uint32_t TILE = 8192;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 2, (FAULTY ? plan.total : TILE) * sizeof(float));  // blamed
    for (uint32_t offset = 0; offset < plan.total; offset += TILE) {
        DataCopyExtParams burst = Burst<float>(Least(TILE, plan.total - offset));
        LocalTensor<float> tile = queue.AllocTensor<float>();
        DataCopyPad(tile, Global<float>(x)[offset], burst, NoPadding<float>());
        queue.EnQue(tile);
        tile = queue.DeQue<float>();
        DataCopyPad(Global<float>(y)[offset], tile, burst);
        queue.FreeTensor(tile);
    }
}
