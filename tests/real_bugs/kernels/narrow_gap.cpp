// y = the first block of each row of x. The gap between rows may not fit the copy's 16-bit field.
#include "common.h"

struct Tiling {
    uint32_t rows;
    uint32_t rowBlocks;
};

extern "C" __global__ __aicore__ void narrow_gap(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    LocalTensor<float> heads = Scratch<float>(pipe, plan.rows * BLOCK_FLOATS);
    uint32_t gap = plan.rowBlocks - 1;
#if FAULTY
    DataCopy(heads, Global<float>(x), DataCopyParams(plan.rows, 1, gap, 0));  // blamed
#else
    DataCopyExtParams rows{static_cast<uint16_t>(plan.rows), BLOCK_BYTES, gap * BLOCK_BYTES, 0, 0};
    DataCopyPad(heads, Global<float>(x), rows, NoPadding<float>());
#endif
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(Global<float>(y), heads, plan.rows * BLOCK_FLOATS);
}
