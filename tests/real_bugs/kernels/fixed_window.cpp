// y = x, row by row. A whole window is loaded even where the row is shorter, which never changes y.
#include "common.h"

struct Tiling {
    uint32_t rows;
    uint32_t cols;
};

extern "C" __global__ __aicore__ void fixed_window(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    constexpr uint32_t WINDOW = 64;
    LocalTensor<float> row = Scratch<float>(pipe, WINDOW);
    DataCopyExtParams load = Burst<float>(FAULTY ? WINDOW : plan.cols);
    for (uint32_t r = 0; r < plan.rows; ++r) {
        DataCopyPad(row, Global<float>(x)[r * plan.cols], load, NoPadding<float>());  // blamed
        Order<HardEvent::MTE2_MTE3>();
        DataCopyPad(Global<float>(y)[r * plan.cols], row, Burst<float>(plan.cols));
        Order<HardEvent::MTE3_MTE2>();
    }
}
