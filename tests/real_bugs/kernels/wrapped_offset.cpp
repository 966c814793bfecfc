// y = x, a share to each core. A core's start is multiplied out in 32 bits, so past 2^32 elements
// the last cores go back to the beginning.
#include "common.h"

constexpr uint32_t TILE = 184 * 1024;

struct Tiling {
    uint64_t total;
    uint64_t share;
};

extern "C" __global__ __aicore__ void wrapped_offset(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
#if FAULTY
    uint32_t start = GetBlockIdx() * plan.share;
#else
    uint64_t start = GetBlockIdx() * plan.share;
#endif
    int64_t rest = plan.total - GetBlockIdx() * plan.share;
    int64_t length = rest < int64_t(plan.share) ? rest : plan.share;
    LocalTensor<int8_t> tile = Scratch<int8_t>(pipe, TILE);
    for (int64_t done = 0; done < length; done += TILE) {
        uint32_t count = length - done < TILE ? length - done : TILE;
        DataCopyPad(tile, Global<int8_t>(x)[start + done], Burst<int8_t>(count), NoPadding<int8_t>());
        Order<HardEvent::MTE2_MTE3>();
        DataCopyPad(Global<int8_t>(y)[start + done], tile, Burst<int8_t>(count));  // blamed
        Order<HardEvent::MTE3_MTE2>();
    }
}
