// y = x > 0 ? x : x * slope, in the vector registers of the Ascend 950.
#include "kernel_operator.h"

using namespace AscendC;

struct LeakyReluTiling {
    uint32_t total;
    float slope;
};

constexpr uint32_t TILE = 4096;
constexpr uint32_t LANES = VECTOR_REG_WIDTH / sizeof(float);

__aicore__ inline void LeakyTile(__ubuf__ float* y, __ubuf__ float* x, float slope, uint32_t count)
{
    uint16_t rounds = (count + LANES - 1) / LANES;
    __VEC_SCOPE__
    {
        Reg::RegTensor<float> value, scaled, result;
        Reg::MaskReg live, positive;
        for (uint16_t i = 0; i < rounds; ++i) {
            live = Reg::UpdateMask<float>(count);
            Reg::LoadAlign(value, x + i * LANES);
            Reg::Muls(scaled, value, slope, live);
            Reg::Compares<float, CMPMODE::GT>(positive, value, 0.0f, live);
            Reg::Select(result, value, scaled, positive);
            Reg::StoreAlign(y + i * LANES, result, live);
        }
    }
}

extern "C" __global__ __aicore__ void leaky_relu(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                 GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(LeakyReluTiling);
    GET_TILING_DATA(plan, tiling);
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    yGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));

    TPipe pipe;
    TQue<TPosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
    pipe.InitBuffer(inQueue, 2, TILE * sizeof(float));
    pipe.InitBuffer(outQueue, 2, TILE * sizeof(float));

    for (uint32_t offset = GetBlockIdx() * TILE; offset < plan.total; offset += GetBlockNum() * TILE) {
        uint32_t count = plan.total - offset < TILE ? plan.total - offset : TILE;
        DataCopyExtParams burst{1, static_cast<uint32_t>(count * sizeof(float)), 0, 0, 0};

        LocalTensor<float> in = inQueue.AllocTensor<float>();
        DataCopyPad(in, xGm[offset], burst, DataCopyPadExtParams<float>{false, 0, 0, 0});
        inQueue.EnQue(in);

        in = inQueue.DeQue<float>();
        LocalTensor<float> out = outQueue.AllocTensor<float>();
        LeakyTile((__ubuf__ float*)out.GetPhyAddr(), (__ubuf__ float*)in.GetPhyAddr(), plan.slope, count);
        outQueue.EnQue(out);
        inQueue.FreeTensor(in);

        out = outQueue.DeQue<float>();
        DataCopyPad(yGm[offset], out, burst);
        outQueue.FreeTensor(out);
    }
}
