// Right result: a finding unless FIXED. Scalar stores are written back in whole 64-byte lines, so
// cores that store into one line lose each other's values, flush or no flush.
#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k(GM_ADDR x, GM_ADDR y, GM_ADDR ws, GM_ADDR tiling)
{
    GlobalTensor<int32_t> in, out;
    in.SetGlobalBuffer((__gm__ int32_t*)x);
    out.SetGlobalBuffer((__gm__ int32_t*)y);
    int at = GetBlockIdx() * (FIXED ? 16 : 1);
    out.SetValue(at, 5);
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(out[at]);
}
