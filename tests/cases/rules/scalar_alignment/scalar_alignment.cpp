// A 4-byte store through a raw pointer that is not a multiple of 4.
#include "kernel_operator.h"
using namespace AscendC;
struct Tiling { uint32_t variant; };
extern "C" __global__ __aicore__ void scalar_alignment(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(t, tiling);
    TPipe pipe;
    auto scratch = (volatile __gm__ int32_t*)(GetUserWorkspace(workspace) + (t.variant == 0 ? 2 : 4));
    *scratch = 7;
    *(__gm__ int32_t*)y = *scratch;
}
