// An address register whose index is not the loop's counter. It has a file to itself, since a
// refusal to compile it would be an answer too.
#include "bench.h"

__aicore__ inline void CountDown(__ubuf__ int32_t* target, __ubuf__ int32_t* source)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<int32_t> value;
        Reg::MaskReg block = Reg::CreateMask<int32_t, Reg::MaskPattern::VL8>();
        for (uint16_t i = 0; i < 2; ++i) {
            Reg::AddrReg offset = Reg::CreateAddrReg<int32_t>(static_cast<uint16_t>(1 - i), 8);
            Reg::LoadAlign(value, source, offset);
            Reg::StoreAlign(target + 8 * i, value, block);
        }
    }
}

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    Bench bench(x, y);
    CountDown(bench.TargetAddress<int32_t>(), bench.SourceAddress<int32_t>());
    bench.Store();
}
