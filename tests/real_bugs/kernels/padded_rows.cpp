// y[r, :] = x[r], for a block of columns. Loaded as one burst each, the rows land a block apart,
// though Brcb reads them packed.
#include "common.h"

struct Tiling {
    uint32_t rows;
};

extern "C" __global__ __aicore__ void padded_rows(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    uint8_t repeats = (plan.rows + 7) / 8;
    LocalTensor<float> column = Scratch<float>(pipe, repeats * 8 * BLOCK_FLOATS);
    LocalTensor<float> spread = Scratch<float>(pipe, repeats * 8 * BLOCK_FLOATS);
#if FAULTY
    DataCopyExtParams load{static_cast<uint16_t>(plan.rows), sizeof(float), 0, 0, 0};
#else
    DataCopyExtParams load = Burst<float>(plan.rows);
#endif
    DataCopyPad(column, Global<float>(x), load, NoPadding<float>());
    Order<HardEvent::MTE2_V>();
    Brcb(spread, column, repeats, BrcbRepeatParams(1, 8));  // blamed
    Order<HardEvent::V_MTE3>();
    DataCopy(Global<float>(y), spread, plan.rows * BLOCK_FLOATS);
}
