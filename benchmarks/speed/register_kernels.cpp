// Two kernels whose time goes into their vector scopes.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kLanes = VECTOR_REG_WIDTH / sizeof(float);

// y = max(|2 * a + b| * a, b), on each core's share in double-buffered tiles.
extern "C" __global__ __aicore__ void lanewise(GM_ADDR a, GM_ADDR b, GM_ADDR y, uint32_t share, uint32_t tile)
{
    GlobalTensor<float> aGm, bGm, yGm;
    aGm.SetGlobalBuffer((__gm__ float*)a + GetBlockIdx() * share);
    bGm.SetGlobalBuffer((__gm__ float*)b + GetBlockIdx() * share);
    yGm.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * share);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> aQueue, bQueue;
    TQue<TPosition::VECOUT, 1> yQueue;
    pipe.InitBuffer(aQueue, 2, tile * sizeof(float));
    pipe.InitBuffer(bQueue, 2, tile * sizeof(float));
    pipe.InitBuffer(yQueue, 2, tile * sizeof(float));

    for (uint32_t done = 0; done < share; done += tile) {
        uint32_t count = share - done < tile ? share - done : tile;
        LocalTensor<float> aTile = aQueue.AllocTensor<float>(), bTile = bQueue.AllocTensor<float>();
        DataCopy(aTile, aGm[done], count);
        DataCopy(bTile, bGm[done], count);
        aQueue.EnQue(aTile);
        bQueue.EnQue(bTile);

        aTile = aQueue.DeQue<float>(), bTile = bQueue.DeQue<float>();
        LocalTensor<float> yTile = yQueue.AllocTensor<float>();
        auto aUb = (__ubuf__ float*)aTile.GetPhyAddr(), bUb = (__ubuf__ float*)bTile.GetPhyAddr();
        auto yUb = (__ubuf__ float*)yTile.GetPhyAddr();
        uint16_t repeats = (count + kLanes - 1) / kLanes;
        __VEC_SCOPE__
        {
            Reg::RegTensor<float> first, second, result;
            Reg::MaskReg mask;
            uint32_t left = count;
            for (uint16_t i = 0; i < repeats; ++i) {
                mask = Reg::UpdateMask<float>(left);
                Reg::LoadAlign(first, aUb + i * kLanes);
                Reg::LoadAlign(second, bUb + i * kLanes);
                Reg::Muls(result, first, 2.0f, mask);
                Reg::Add(result, result, second, mask);
                Reg::Abs(result, result, mask);
                Reg::Mul(result, result, first, mask);
                Reg::Max(result, result, second, mask);
                Reg::StoreAlign(yUb + i * kLanes, result, mask);
            }
        }
        yQueue.EnQue(yTile);
        aQueue.FreeTensor(aTile);
        bQueue.FreeTensor(bTile);

        yTile = yQueue.DeQue<float>();
        DataCopy(yGm[done], yTile, count);
        yQueue.FreeTensor(yTile);
    }
}

// y = x / sqrt(mean(x * x) + epsilon) * gamma, by rows. A core's rows fit its Unified Buffer.
extern "C" __global__ __aicore__ void rms_norm(GM_ADDR x, GM_ADDR gamma, GM_ADDR y, uint32_t rows, uint32_t columns,
                                               float epsilon)
{
    uint32_t count = rows * columns;
    GlobalTensor<float> xGm, gammaGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * count);
    gammaGm.SetGlobalBuffer((__gm__ float*)gamma);
    yGm.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * count);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> xQueue, gammaQueue;
    TQue<TPosition::VECOUT, 1> yQueue;
    pipe.InitBuffer(xQueue, 1, count * sizeof(float));
    pipe.InitBuffer(gammaQueue, 1, columns * sizeof(float));
    pipe.InitBuffer(yQueue, 1, count * sizeof(float));

    LocalTensor<float> xTile = xQueue.AllocTensor<float>(), gammaTile = gammaQueue.AllocTensor<float>();
    DataCopy(xTile, xGm, count);
    DataCopy(gammaTile, gammaGm, columns);
    xQueue.EnQue(xTile);
    gammaQueue.EnQue(gammaTile);

    xTile = xQueue.DeQue<float>(), gammaTile = gammaQueue.DeQue<float>();
    LocalTensor<float> yTile = yQueue.AllocTensor<float>();
    auto xUb = (__ubuf__ float*)xTile.GetPhyAddr(), gammaUb = (__ubuf__ float*)gammaTile.GetPhyAddr();
    auto yUb = (__ubuf__ float*)yTile.GetPhyAddr();
    uint16_t rowCount = rows, repeats = (columns + kLanes - 1) / kLanes;
    float share = 1.0f / columns;
    __VEC_SCOPE__
    {
        Reg::RegTensor<float> value, square, sum, one, scale, weight;
        Reg::MaskReg all = Reg::CreateMask<float>(), mask;
        Reg::Duplicate(one, 1.0f);
        for (uint16_t row = 0; row < rowCount; ++row) {
            Reg::Duplicate(sum, 0.0f);
            uint32_t left = columns;
            for (uint16_t i = 0; i < repeats; ++i) {
                mask = Reg::UpdateMask<float>(left);
                Reg::LoadAlign(value, xUb + row * columns + i * kLanes);
                Reg::Mul(square, value, value, mask);
                Reg::Add(sum, sum, square, all);
            }
            Reg::ReduceSum(sum, sum, all);
            Reg::Muls(sum, sum, share, all);
            Reg::Adds(sum, sum, epsilon, all);
            Reg::Sqrt(sum, sum, all);
            Reg::Div(sum, one, sum, all);
            Reg::Duplicate(scale, sum, all);
            left = columns;
            for (uint16_t i = 0; i < repeats; ++i) {
                mask = Reg::UpdateMask<float>(left);
                Reg::LoadAlign(value, xUb + row * columns + i * kLanes);
                Reg::LoadAlign(weight, gammaUb + i * kLanes);
                Reg::Mul(value, value, scale, mask);
                Reg::Mul(value, value, weight, mask);
                Reg::StoreAlign(yUb + row * columns + i * kLanes, value, mask);
            }
        }
    }
    yQueue.EnQue(yTile);
    xQueue.FreeTensor(xTile);
    gammaQueue.FreeTensor(gammaTile);

    yTile = yQueue.DeQue<float>();
    DataCopy(yGm, yTile, count);
    yQueue.FreeTensor(yTile);
}
