// What auto-sync orders on the 950. The probe leaves out a flag on purpose.
#include "bench.h"

#if PROBE_531
// The long fill keeps the vector pipe busy, so that an unordered read comes before the store.
PROBE(531)
{
    Duplicate(bench.Target<int32_t>()[64], 0, TARGET_BYTES / sizeof(int32_t) - 64);
    __ubuf__ int32_t* source = bench.SourceAddress();
    __VEC_SCOPE__
    {
        Reg::RegTensor<int32_t> sevens;
        Reg::MaskReg all = Reg::CreateMask<int32_t, Reg::MaskPattern::ALL>();
        Reg::Duplicate(sevens, 7);
        Reg::StoreAlign(source, sevens, all);
    }
    int32_t first = bench.Source<int32_t>().GetValue(0);
    PipeBarrier<PIPE_ALL>();
    bench.Target<int32_t>().SetValue(0, first);
}
#endif

#include "entry.h"
