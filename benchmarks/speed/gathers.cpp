// y[i] = x[at[i]], in four ways. Each core takes an equal share of the elements.
#include "kernel_operator.h"

using namespace AscendC;

enum Way { kInUnifiedBuffer, kOnGlobalTensors, kByPointers, kByThreads };
constexpr uint32_t kThreads = 1024;

// It loads a tile of x, so each index must lie in its own tile.
__aicore__ void InUnifiedBuffer(GlobalTensor<float> x, GlobalTensor<int32_t> at, GlobalTensor<float> y, uint32_t first,
                                uint32_t end, uint32_t tile)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> values, indices;
    TQue<TPosition::VECOUT, 1> results;
    pipe.InitBuffer(values, 1, tile * sizeof(float));
    pipe.InitBuffer(indices, 1, tile * sizeof(int32_t));
    pipe.InitBuffer(results, 1, tile * sizeof(float));
    for (uint32_t start = first; start < end; start += tile) {
        LocalTensor<float> from = values.AllocTensor<float>(), to = results.AllocTensor<float>();
        LocalTensor<int32_t> where = indices.AllocTensor<int32_t>();
        DataCopy(from, x[start], tile);
        DataCopy(where, at[start], tile);
        PipeBarrier<PIPE_ALL>();
        for (uint32_t i = 0; i < tile; ++i) to.SetValue(i, from.GetValue(where.GetValue(i) - start));
        PipeBarrier<PIPE_ALL>();
        DataCopy(y[start], to, tile);
        values.FreeTensor(from);
        indices.FreeTensor(where);
        results.FreeTensor(to);
    }
}

__simt_vf__ void ByThreads(__gm__ float* x, __gm__ int32_t* at, __gm__ float* y, uint32_t first, uint32_t end)
{
    for (uint32_t i = first + threadIdx.x; i < end; i += blockDim.x) y[i] = x[at[i]];
}

extern "C" __global__ __aicore__ void gather(__gm__ float* x, __gm__ int32_t* at, __gm__ float* y, uint32_t share,
                                             uint32_t tile, int32_t way)
{
    const uint32_t first = GetBlockIdx() * share, end = first + share;
    GlobalTensor<float> xGm, yGm;
    GlobalTensor<int32_t> atGm;
    xGm.SetGlobalBuffer(x);
    atGm.SetGlobalBuffer(at);
    yGm.SetGlobalBuffer(y);
    if (way == kInUnifiedBuffer) {
        InUnifiedBuffer(xGm, atGm, yGm, first, end, tile);
    } else if (way == kOnGlobalTensors) {
        for (uint32_t i = first; i < end; ++i) yGm.SetValue(i, xGm.GetValue(atGm.GetValue(i)));
    } else if (way == kByPointers) {
        for (uint32_t i = first; i < end; ++i) y[i] = x[at[i]];
    } else {
        asc_vf_call<ByThreads>(dim3(kThreads), x, at, y, first, end);
    }
}
