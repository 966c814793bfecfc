// An address register whose index is not the loop's counter. It has a file to itself, because
// the compiler may refuse it, which is an answer too.
#include "bench.h"

#if PROBE_121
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

PROBE(121) { CountDown(bench.TargetAddress(), bench.SourceAddress()); }
#endif

#include "entry.h"
