// Every new worker runs this, because a failed launch reports no error. Each core copies one block
// of the input to the opposite end of the output.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void known_answer(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling)
{
    using namespace AscendC;
    constexpr uint32_t BLOCK = 32;
    GlobalTensor<uint8_t> input, output;
    input.SetGlobalBuffer(x + GetBlockIdx() * BLOCK);
    output.SetGlobalBuffer(y + (GetBlockNum() - 1 - GetBlockIdx()) * BLOCK);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, BLOCK);
    LocalTensor<uint8_t> block = buffer.Get<uint8_t>();
    DataCopy(block, input, BLOCK);
    PipeBarrier<PIPE_ALL>();
    DataCopy(output, block, BLOCK);
}
