// The state that a kernel starts with. This probe has an entry of its own, because Bench makes a
// TPipe, whose constructor sets the mask.
#include "bench.h"

#if PROBE_52
extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    LocalTensor<uint16_t> target(TPosition::VECCALC, 0, SHOWN_BYTES / sizeof(uint16_t));
    GlobalTensor<uint16_t> output;
    output.SetGlobalBuffer(reinterpret_cast<__gm__ uint16_t*>(y));
    for (uint32_t i = 0; i < SHOWN_BYTES / sizeof(uint16_t); ++i) {
        target.SetValue(i, UNTOUCHED);
    }
    PipeBarrier<PIPE_ALL>();
    Duplicate<uint16_t, false>(target, 7, MASK_PLACEHOLDER, 1, 1, 8);
    PipeBarrier<PIPE_ALL>();
    SetAtomicNone();
    DataCopy(output, target, SHOWN_BYTES / sizeof(uint16_t));
    PipeBarrier<PIPE_ALL>();
}
#endif
