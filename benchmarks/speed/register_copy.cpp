// Copies a tile through registers again and again, so that little else is left to time.
#include "kernel_operator.h"

using namespace AscendC;

struct RegisterCopyTiling {
    uint32_t registers;
    uint32_t passes;
};

extern "C" __global__ __aicore__ void register_copy(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                                    GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(RegisterCopyTiling, plan, tiling);
    uint32_t nbytes = plan.registers * VECTOR_REG_WIDTH;
    GlobalTensor<uint8_t> xGm, yGm;
    xGm.SetGlobalBuffer(x);
    yGm.SetGlobalBuffer(y);
    TPipe pipe;
    TBuf<> first, second;
    pipe.InitBuffer(first, nbytes);
    pipe.InitBuffer(second, nbytes);
    auto from = (__ubuf__ uint8_t*)first.Get<uint8_t>().GetPhyAddr();
    auto to = (__ubuf__ uint8_t*)second.Get<uint8_t>().GetPhyAddr();

    DataCopy(first.Get<uint8_t>(), xGm, nbytes);
    PipeBarrier<PIPE_ALL>();
    for (uint32_t pass = 0; pass < plan.passes; ++pass) {
        __VEC_SCOPE__
        {
            Reg::RegTensor<uint8_t> value;
            Reg::MaskReg all = Reg::CreateMask<uint8_t>();
            for (uint16_t i = 0; i < plan.registers; ++i) {
                Reg::LoadAlign(value, from + i * VECTOR_REG_WIDTH);
                Reg::StoreAlign(to + i * VECTOR_REG_WIDTH, value, all);
            }
        }
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, second.Get<uint8_t>(), nbytes);
}
