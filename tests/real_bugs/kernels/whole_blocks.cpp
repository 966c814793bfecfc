// y = x. The result is stored with the copy that moves only whole blocks.
#include "common.h"

struct Tiling {
    uint32_t count;
};

extern "C" __global__ __aicore__ void whole_blocks(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    LocalTensor<half> values = Scratch<half>(pipe, plan.count);
    DataCopyPad(values, Global<half>(x), Burst<half>(plan.count), NoPadding<half>());
    Order<HardEvent::MTE2_MTE3>();
#if FAULTY
    DataCopy(Global<half>(y), values, plan.count);  // blamed
#else
    DataCopyPad(Global<half>(y), values, Burst<half>(plan.count));
#endif
}
