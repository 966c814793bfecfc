// Right result: clean. A constant table declared __gm__ is readable global memory.
#include "kernel_operator.h"
using namespace AscendC;
constexpr static __gm__ float kSquares[8] = {0, 1, 4, 9, 16, 25, 36, 49};
extern "C" __global__ __aicore__ void k(GM_ADDR x, GM_ADDR y, GM_ADDR ws, GM_ADDR tiling)
{
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer((__gm__ float*)x);
    out.SetGlobalBuffer((__gm__ float*)y);
    GlobalTensor<float> table;
    table.SetGlobalBuffer((__gm__ float*)kSquares, 8);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buf;
    pipe.InitBuffer(buf, 256);
    LocalTensor<float> t = buf.Get<float>();
    DataCopy(t, table, 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, t, 8);
}
