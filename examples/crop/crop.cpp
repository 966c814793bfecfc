// y = x[top : top + height, left : left + width], for any element type. Nothing is computed: bands
// of rows go in and out of the Unified Buffer with strided copies.
#include "kernel_operator.h"

using namespace AscendC;

struct CropTiling {
    uint32_t cols;
    uint32_t top;
    uint32_t left;
    uint32_t height;
    uint32_t width;
};

constexpr uint32_t BAND_BYTES = 32 * 1024;
constexpr uint32_t BLOCK_BYTES = 32;

extern "C" __global__ __aicore__ void crop(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    using T = DTYPE_X;
    REGISTER_TILING_DEFAULT(CropTiling);
    GET_TILING_DATA(plan, tiling);
    GlobalTensor<T> xGm, yGm;
    xGm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x) + plan.top * plan.cols + plan.left);
    yGm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));

    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 2> queue;
    pipe.InitBuffer(queue, 2, BAND_BYTES);

    // In the Unified Buffer every row starts on a block.
    uint32_t rowBytes = plan.width * sizeof(T);
    uint32_t skippedBytes = (plan.cols - plan.width) * sizeof(T);
    uint32_t bandRows = BAND_BYTES / ((rowBytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES);

    for (uint32_t row = GetBlockIdx() * bandRows; row < plan.height; row += GetBlockNum() * bandRows) {
        uint16_t rows = plan.height - row < bandRows ? plan.height - row : bandRows;
        LocalTensor<T> band = queue.AllocTensor<T>();
        DataCopyPad(band, xGm[row * plan.cols], DataCopyExtParams{rows, rowBytes, skippedBytes, 0, 0},
                    DataCopyPadExtParams<T>{false, 0, 0, 0});
        queue.EnQue(band);
        band = queue.DeQue<T>();
        DataCopyPad(yGm[row * plan.width], band, DataCopyExtParams{rows, rowBytes, 0, 0, 0});
        queue.FreeTensor(band);
    }
}
