// The scalar pipe: its data cache, its barrier, and the size that a GlobalTensor keeps.
#include "bench.h"

#if PROBE_511
// The store is to the line's first word, and the flush names its ninth.
PROBE(511)
{
    GlobalTensor<int32_t> output = bench.Output<int32_t>();
    DataCopy(output, bench.Source<int32_t>(), 16);
    PipeBarrier<PIPE_ALL>();
    output.SetValue(0, 7);
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(output[8]);
    SetFlag<HardEvent::S_MTE2>(EVENT_ID0);
    WaitFlag<HardEvent::S_MTE2>(EVENT_ID0);
    DataCopy(bench.Target<int32_t>(), output, 16);
    PipeBarrier<PIPE_ALL>();
    DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE, DcciDst::CACHELINE_OUT>(output);
}
#endif

#if PROBE_521
PROBE(521)
{
    bench.Source<int32_t>().SetValue(0, 7);
    DataSyncBarrier<MemDsbT::DDR>();
    DataCopy(bench.Target<int32_t>(), bench.Source<int32_t>(), 8);
}
#endif

#if PROBE_522
PROBE(522)
{
    DataCopy(bench.Scratch<int32_t>(), bench.Input<int32_t>(), SHOWN_BYTES / sizeof(int32_t));
    DataSyncBarrier<MemDsbT::ALL>();
    bench.Target<int32_t>().SetValue(0, bench.Scratch<int32_t>().GetValue(255));
}
#endif

#if PROBE_541
PROBE(541) { bench.Target<uint64_t>().SetValue(0, bench.Input<int32_t>().GetSize()); }
#endif

#include "entry.h"
