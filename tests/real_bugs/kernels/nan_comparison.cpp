// y = x <= 0 ? 0 : grad. "Keep if greater" is the same thing for every x but NaN.
#include "common.h"

struct Tiling {
    uint32_t count;
};

extern "C" __global__ __aicore__ void nan_comparison(GM_ADDR x, GM_ADDR grad, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    constexpr uint32_t LANES = VECTOR_REG_WIDTH / sizeof(float);
    LocalTensor<float> xs = Scratch<float>(pipe, LANES);
    LocalTensor<float> grads = Scratch<float>(pipe, LANES);
    LocalTensor<float> ys = Scratch<float>(pipe, LANES);
    DataCopyPad(xs, Global<float>(x), Burst<float>(plan.count), NoPadding<float>());
    DataCopyPad(grads, Global<float>(grad), Burst<float>(plan.count), NoPadding<float>());
    Order<HardEvent::MTE2_V>();
    auto xAt = (__ubuf__ float*)xs.GetPhyAddr();
    auto gradAt = (__ubuf__ float*)grads.GetPhyAddr();
    auto yAt = (__ubuf__ float*)ys.GetPhyAddr();
    uint32_t remaining = plan.count;
    __VEC_SCOPE__
    {
        Reg::RegTensor<float> value, gradient, zero, result;
        Reg::MaskReg chosen;
        Reg::MaskReg live = Reg::UpdateMask<float>(remaining);
        Reg::LoadAlign(value, xAt);
        Reg::LoadAlign(gradient, gradAt);
        Reg::Duplicate(zero, 0.0f);
#if FAULTY
        Reg::Compares<float, CMPMODE::GT>(chosen, value, 0.0f, live);
        Reg::Select(result, gradient, zero, chosen);  // blamed
#else
        Reg::Compares<float, CMPMODE::LE>(chosen, value, 0.0f, live);
        Reg::Select(result, zero, gradient, chosen);
#endif
        Reg::StoreAlign(yAt, result, live);
    }
    Order<HardEvent::V_MTE3>();
    DataCopyPad(Global<float>(y), ys, Burst<float>(plan.count));
}
