// y = from + weight * (to - from), computed in float. It is launched directly, with no tiling struct.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t TILE = 2048;

template <typename T>
__aicore__ inline void LoadAsFloat(const LocalTensor<float>& wide, TQue<TPosition::VECIN, 1>& queue,
                                   const GlobalTensor<T>& source, uint32_t count)
{
    DataCopyExtParams burst{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    LocalTensor<T> in = queue.AllocTensor<T>();
    DataCopyPad(in, source, burst, DataCopyPadExtParams<T>{false, 0, 0, 0});
    queue.EnQue(in);

    in = queue.DeQue<T>();
    Cast(wide, in, RoundMode::CAST_NONE, count);
    queue.FreeTensor(in);
}

template <typename T>
__global__ __aicore__ void blend(__gm__ T* from, __gm__ T* y, __gm__ T* to, float weight, uint32_t total)
{
    GlobalTensor<T> fromGm, yGm, toGm;
    fromGm.SetGlobalBuffer(from);
    yGm.SetGlobalBuffer(y);
    toGm.SetGlobalBuffer(to);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
    TBuf<TPosition::VECCALC> startBuffer, stepBuffer;
    pipe.InitBuffer(inQueue, 2, TILE * sizeof(T));
    pipe.InitBuffer(outQueue, 2, TILE * sizeof(T));
    pipe.InitBuffer(startBuffer, TILE * sizeof(float));
    pipe.InitBuffer(stepBuffer, TILE * sizeof(float));
    LocalTensor<float> start = startBuffer.Get<float>(), step = stepBuffer.Get<float>();

    for (uint32_t offset = GetBlockIdx() * TILE; offset < total; offset += GetBlockNum() * TILE) {
        uint32_t count = total - offset < TILE ? total - offset : TILE;
        LoadAsFloat(start, inQueue, fromGm[offset], count);
        LoadAsFloat(step, inQueue, toGm[offset], count);
        Sub(step, step, start, count);
        Muls(step, step, weight, count);
        Add(step, start, step, count);

        LocalTensor<T> out = outQueue.AllocTensor<T>();
        Cast(out, step, RoundMode::CAST_RINT, count);
        outQueue.EnQue(out);

        out = outQueue.DeQue<T>();
        DataCopyPad(yGm[offset], out, DataCopyExtParams{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0});
        outQueue.FreeTensor(out);
    }
}

void BlendHalves(uint32_t cores, void* stream, half* from, half* y, half* to, float weight, uint32_t total)
{
    blend<half><<<cores, nullptr, stream>>>(from, y, to, weight, total);
}
