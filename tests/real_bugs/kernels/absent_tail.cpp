// y = the sum of the rows of x, in pairs. The odd row's buffer is added in even when there is no
// odd row to load into it.
#include "common.h"

struct Tiling {
    uint32_t rows;
};

extern "C" __global__ __aicore__ void absent_tail(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    constexpr uint32_t COLS = 64;
    LocalTensor<int32_t> sum = Scratch<int32_t>(pipe, COLS);
    LocalTensor<int32_t> pair = Scratch<int32_t>(pipe, 2 * COLS);
    LocalTensor<int32_t> tail = Scratch<int32_t>(pipe, COLS);
    Duplicate(sum, 0, COLS);
    for (uint32_t r = 0; r + 1 < plan.rows; r += 2) {
        DataCopy(pair, Global<int32_t>(x)[r * COLS], 2 * COLS);
        Order<HardEvent::MTE2_V>();
        Add(sum, sum, pair, COLS);
        Add(sum, sum, pair[COLS], COLS);
        Order<HardEvent::V_MTE2>();
    }
    bool hasTail = plan.rows % 2 != 0;
    if (hasTail) {
        DataCopy(tail, Global<int32_t>(x)[(plan.rows - 1) * COLS], COLS);
        Order<HardEvent::MTE2_V>();
    }
    if (FAULTY || hasTail) {
        Add(sum, sum, tail, COLS);  // blamed
    }
    Order<HardEvent::V_MTE3>();
    DataCopy(Global<int32_t>(y), sum, COLS);
}
