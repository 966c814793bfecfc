// y = x, in batches. When the batches divide x exactly, one more is issued, holding no data.
#include "common.h"

struct Tiling {
    uint32_t total;
};

extern "C" __global__ __aicore__ void empty_batch(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    constexpr uint32_t BATCH = 32;
    LocalTensor<float> batch = Scratch<float>(pipe, BATCH);
    uint32_t batches = FAULTY ? plan.total / BATCH + 1 : (plan.total + BATCH - 1) / BATCH;
    for (uint32_t offset = 0; offset < batches * BATCH; offset += BATCH) {
        DataCopyExtParams burst = Burst<float>(Least(BATCH, plan.total - offset));
        DataCopyPad(batch, Global<float>(x)[offset], burst, NoPadding<float>());  // blamed
        Order<HardEvent::MTE2_MTE3>();
        DataCopyPad(Global<float>(y)[offset], batch, burst);
        Order<HardEvent::MTE3_MTE2>();
    }
}
