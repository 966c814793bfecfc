// y[c] = the sum over r of x[r, c]. Each core sums its own rows into the workspace; after SyncAll,
// core 0 sums those partial rows.
#include "kernel_operator.h"

using namespace AscendC;

struct ColumnSumTiling {
    uint32_t rows;
    uint32_t cols;
};

class RowSummer {
public:
    __aicore__ inline explicit RowSummer(uint32_t cols) : cols(cols)
    {
        pipe.InitBuffer(rowQueue, 2, cols * sizeof(float));
        pipe.InitBuffer(sumQueue, 1, cols * sizeof(float));
    }

    // Stores the sum of rows first, first + step, ... of `from` at `to`.
    __aicore__ inline void Sum(const GlobalTensor<float>& to, const GlobalTensor<float>& from,
                               uint32_t first, uint32_t step, uint32_t rows)
    {
        DataCopyExtParams burst{1, static_cast<uint32_t>(cols * sizeof(float)), 0, 0, 0};
        DataCopyPadExtParams<float> noPadding{false, 0, 0, 0};
        LocalTensor<float> sum = sumQueue.AllocTensor<float>();
        Duplicate(sum, 0.0f, cols);
        for (uint32_t r = first; r < rows; r += step) {
            LocalTensor<float> row = rowQueue.AllocTensor<float>();
            DataCopyPad(row, from[r * cols], burst, noPadding);
            rowQueue.EnQue(row);
            row = rowQueue.DeQue<float>();
            PipeBarrier<PIPE_V>();
            Add(sum, sum, row, cols);
            rowQueue.FreeTensor(row);
        }
        sumQueue.EnQue(sum);
        sum = sumQueue.DeQue<float>();
        DataCopyPad(to, sum, burst);
        sumQueue.FreeTensor(sum);
    }

private:
    TPipe pipe;
    TQue<TPosition::VECIN, 2> rowQueue;
    TQue<TPosition::VECOUT, 1> sumQueue;
    uint32_t cols;
};

extern "C" __global__ __aicore__ void column_sum(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                 GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIV_1_0);
    REGISTER_TILING_DEFAULT(ColumnSumTiling);
    GET_TILING_DATA(plan, tiling);
    GlobalTensor<float> xGm, yGm, partials;
    xGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    yGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
    partials.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(GetUserWorkspace(workspace)));

    uint32_t core = GetBlockIdx();
    uint32_t cores = GetBlockNum();
    RowSummer summer(plan.cols);
    summer.Sum(partials[core * plan.cols], xGm, core, cores, plan.rows);
    SyncAll();
    if (core == 0) {
        summer.Sum(yGm, partials, 0, 1, cores);
    }
}
