// y[r, :] = r. The next row is filled in while the last may still be on its way out.
#include "common.h"

struct Tiling {
    uint32_t rows;
    uint32_t cols;
};

extern "C" __global__ __aicore__ void reused_output(GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    LocalTensor<int32_t> row = Scratch<int32_t>(pipe, plan.cols);
    for (uint32_t r = 0; r < plan.rows; ++r) {
        Duplicate(row, static_cast<int32_t>(r), plan.cols);  // blamed
        Order<HardEvent::V_MTE3>();
        DataCopyPad(Global<int32_t>(y)[r * plan.cols], row, Burst<int32_t>(plan.cols));
        if (!FAULTY) {
            Order<HardEvent::MTE3_V>();
        }
    }
}
