// z = x + y. Each core takes one stretch of the tensors and streams it through double-buffered
// queues, so that the copy of one tile overlaps the arithmetic on the tile before.
#include "kernel_operator.h"

using namespace AscendC;

struct AddTiling {
    uint32_t total;
};

constexpr uint32_t TILE = 2048;
constexpr uint8_t BUFFERS = 2;

class Adder {
public:
    __aicore__ inline Adder(GM_ADDR x, GM_ADDR y, GM_ADDR z)
    {
        xGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
        yGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
        zGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(z));
        pipe.InitBuffer(xQueue, BUFFERS, TILE * sizeof(float));
        pipe.InitBuffer(yQueue, BUFFERS, TILE * sizeof(float));
        pipe.InitBuffer(zQueue, BUFFERS, TILE * sizeof(float));
    }

    __aicore__ inline void Process(uint32_t begin, uint32_t end)
    {
        for (uint32_t offset = begin; offset < end; offset += TILE) {
            uint32_t count = end - offset < TILE ? end - offset : TILE;
            CopyIn(offset, count);
            Compute(count);
            CopyOut(offset, count);
        }
    }

private:
    __aicore__ inline void CopyIn(uint32_t offset, uint32_t count)
    {
        DataCopyExtParams burst{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
        DataCopyPadExtParams<float> noPadding{false, 0, 0, 0};
        LocalTensor<float> x = xQueue.AllocTensor<float>();
        LocalTensor<float> y = yQueue.AllocTensor<float>();
        DataCopyPad(x, xGm[offset], burst, noPadding);
        DataCopyPad(y, yGm[offset], burst, noPadding);
        xQueue.EnQue(x);
        yQueue.EnQue(y);
    }

    __aicore__ inline void Compute(uint32_t count)
    {
        LocalTensor<float> x = xQueue.DeQue<float>();
        LocalTensor<float> y = yQueue.DeQue<float>();
        LocalTensor<float> z = zQueue.AllocTensor<float>();
        Add(z, x, y, count);
        zQueue.EnQue(z);
        xQueue.FreeTensor(x);
        yQueue.FreeTensor(y);
    }

    __aicore__ inline void CopyOut(uint32_t offset, uint32_t count)
    {
        DataCopyExtParams burst{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};
        LocalTensor<float> z = zQueue.DeQue<float>();
        DataCopyPad(zGm[offset], z, burst);
        zQueue.FreeTensor(z);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, BUFFERS> xQueue, yQueue;
    TQue<TPosition::VECOUT, BUFFERS> zQueue;
    GlobalTensor<float> xGm, yGm, zGm;
};

extern "C" __global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                          GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(AddTiling);
    GET_TILING_DATA(plan, tiling);
    uint32_t cores = GetBlockNum();
    uint32_t share = (plan.total + cores - 1) / cores;
    uint32_t begin = GetBlockIdx() * share;
    uint32_t end = begin + share < plan.total ? begin + share : plan.total;
    Adder(x, y, z).Process(begin, end);
}
