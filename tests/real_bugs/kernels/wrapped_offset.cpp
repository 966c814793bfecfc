// y = x, a row to each core. A core's start is multiplied out in too narrow a type. In 32 bits that
// takes 2^32 elements, so this kernel makes the same mistake in 16.
#include "common.h"

struct Tiling {
    uint32_t cols;
};

extern "C" __global__ __aicore__ void wrapped_offset(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
#if FAULTY
    uint16_t start = GetBlockIdx() * plan.cols;
#else
    uint64_t start = GetBlockIdx() * plan.cols;
#endif
    LocalTensor<float> row = Scratch<float>(pipe, plan.cols);
    DataCopyPad(row, Global<float>(x)[start], Burst<float>(plan.cols), NoPadding<float>());
    Order<HardEvent::MTE2_MTE3>();
    DataCopyPad(Global<float>(y)[start], row, Burst<float>(plan.cols));  // blamed
}
