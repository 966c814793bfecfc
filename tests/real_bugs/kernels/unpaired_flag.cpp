// y = x, tile by tile. The flag that frees the buffer is set only if a whole tile follows, but is
// awaited before every tile after the first.
#include "common.h"

struct Tiling {
    uint32_t total;
};

extern "C" __global__ __aicore__ void unpaired_flag(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    constexpr uint32_t TILE = 256;
    LocalTensor<float> tile = Scratch<float>(pipe, TILE);
    for (uint32_t offset = 0; offset < plan.total; offset += TILE) {
        if (offset > 0) {
            WaitFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);  // blamed
        }
        DataCopyExtParams burst = Burst<float>(Least(TILE, plan.total - offset));
        DataCopyPad(tile, Global<float>(x)[offset], burst, NoPadding<float>());
        Order<HardEvent::MTE2_MTE3>();
        DataCopyPad(Global<float>(y)[offset], tile, burst);
        if (FAULTY ? offset + 2 * TILE <= plan.total : offset + TILE < plan.total) {
            SetFlag<HardEvent::MTE3_MTE2>(EVENT_ID0);
        }
    }
}
