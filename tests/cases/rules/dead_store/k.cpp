// Right result: clean. Both cores store a draft that nobody reads, and core 0 replaces it
// after SyncAll, so no order of cores changes the output.
#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void k(GM_ADDR x, GM_ADDR y, GM_ADDR ws, GM_ADDR tiling)
{
    GlobalTensor<int32_t> in, out;
    in.SetGlobalBuffer((__gm__ int32_t*)x);
    out.SetGlobalBuffer((__gm__ int32_t*)y);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buf;
    pipe.InitBuffer(buf, 256);
    LocalTensor<int32_t> t = buf.Get<int32_t>();
    Duplicate(t, (int32_t)GetBlockIdx(), 8);
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, t, 8);
    SyncAll();
    if (GetBlockIdx() == 0) {
        Duplicate(t, 9, 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(out, t, 8);
    }
}
