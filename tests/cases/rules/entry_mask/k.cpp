// Right result: a finding unless FIXED. With no TPipe and no InitSocState, the mask is whatever the
// previous kernel left, and this Adds uses it.
#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k(GM_ADDR x, GM_ADDR y, GM_ADDR ws, GM_ADDR tiling)
{
    if (FIXED) InitSocState();
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer((__gm__ float*)x);
    out.SetGlobalBuffer((__gm__ float*)y);
    LocalTensor<float> t(TPosition::VECCALC, 0, 64);
    DataCopy(t, in, 64);
    PipeBarrier<PIPE_ALL>();
    Adds<float, false>(t, t, 1.0f, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, t, 64);
}
