// y = x widened to int64. The buffer's size in bytes is passed where a count of elements belongs.
#include "common.h"

struct Tiling {
    uint32_t count;
};

extern "C" __global__ __aicore__ void bytes_as_count(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    LocalTensor<int32_t> narrow = Scratch<int32_t>(pipe, 1024);
    LocalTensor<int64_t> wide = Scratch<int64_t>(pipe, plan.count);
    DataCopyPad(narrow, Global<int32_t>(x), Burst<int32_t>(plan.count), NoPadding<int32_t>());
    Order<HardEvent::MTE2_V>();
    uint32_t count = FAULTY ? plan.count * sizeof(int64_t) : plan.count;
    Cast(wide, narrow, RoundMode::CAST_NONE, count);  // blamed
    Order<HardEvent::V_MTE3>();
    DataCopyPad(Global<int64_t>(y), wide, Burst<int64_t>(plan.count));
}
