// Copies blocks of eight words, with whichever fault the tiling asks for.
#include "kernel_operator.h"

using namespace AscendC;

enum Fault : uint32_t { NONE, WRONG, RACE, HANG, OVERRUN, SHORT, WRONG_IF_EMULATED, WRONG_IN_TWO_WAYS };

#ifdef STANDIN_DEVICE
constexpr bool EMULATED = false;
#else
constexpr bool EMULATED = true;
#endif

struct Plan {
    uint8_t blocks;
    uint32_t fault;
};

extern "C" __global__ __aicore__ void subject(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Plan);
    GET_TILING_DATA(plan, tiling);
    uint32_t count = 8 * plan.blocks, fault = plan.fault;
    GlobalTensor<int32_t> input, output;
    input.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(x));
    output.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(y));
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 4096);
    LocalTensor<int32_t> words = buffer.Get<int32_t>();

    Duplicate(words, 0, 1024);
    PipeBarrier<PIPE_ALL>();
    DataCopy(words, input, count);
    if (fault != RACE) PipeBarrier<PIPE_ALL>();
    if (fault == HANG) WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    if (fault == WRONG || fault == WRONG_IN_TWO_WAYS || (fault == WRONG_IF_EMULATED && EMULATED)) {
        Duplicate(words, fault == WRONG_IN_TWO_WAYS && EMULATED ? -2 : -1, 1);
        PipeBarrier<PIPE_ALL>();
    }
    DataCopy(output, words, count + 8 * (fault == OVERRUN) - 8 * (fault == SHORT));
}
