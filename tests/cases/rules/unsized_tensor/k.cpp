// Right result: a finding at GetSize. SetGlobalBuffer got no size, and the vendor's source
// zeroes it only in CPU debug builds.
#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k(GM_ADDR x, GM_ADDR y, GM_ADDR ws, GM_ADDR tiling)
{
    GlobalTensor<int32_t> in, out;
    in.SetGlobalBuffer((__gm__ int32_t*)x);
    out.SetGlobalBuffer((__gm__ int32_t*)y);
    int32_t sum = 0;
    for (uint64_t i = 0; i < 8 + in.GetSize(); i++) sum += in.GetValue(i);
    out.SetValue(0, sum);
}
