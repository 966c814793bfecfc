// y = 2x in small tiles, so that there are many calls. The last tile can be made to go wrong.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t TILE = 32;
enum Mistake : uint32_t { NONE, OVERRUN, FACTOR };

struct LateFailureTiling {
    uint32_t tiles;  // Of each core.
    uint32_t mistake;
};

extern "C" __global__ __aicore__ void late_failure(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(LateFailureTiling, plan, tiling);
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    yGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
    TPipe pipe;
    TQue<TPosition::VECIN, 2> loads;
    TQue<TPosition::VECOUT, 2> stores;
    pipe.InitBuffer(loads, 2, 2 * TILE * sizeof(float));
    pipe.InitBuffer(stores, 2, TILE * sizeof(float));

    const uint32_t first = GetBlockIdx() * plan.tiles, last = GetBlockNum() * plan.tiles - 1;
    for (uint32_t tile = first; tile < first + plan.tiles; ++tile) {
        const uint32_t mistake = tile == last ? plan.mistake : NONE;
        LocalTensor<float> in = loads.AllocTensor<float>();
        DataCopy(in, xGm[tile * TILE], mistake == OVERRUN ? 2 * TILE : TILE);
        loads.EnQue(in);
        in = loads.DeQue<float>();
        LocalTensor<float> out = stores.AllocTensor<float>();
        Muls(out, in, mistake == FACTOR ? 3.0f : 2.0f, TILE);
        loads.FreeTensor(in);
        stores.EnQue(out);
        out = stores.DeQue<float>();
        DataCopy(yGm[tile * TILE], out, TILE);
        stores.FreeTensor(out);
    }
}
