// What orders two calls on the 910B. Each probe leaves out a barrier or a flag on purpose.
#include "bench.h"

constexpr uint32_t COUNT = 64;

#if PROBE_101
PROBE(101)
{
    Duplicate(bench.Scratch<int32_t>(), 7, COUNT);
    DataCopy(bench.Target<int32_t>(), bench.Scratch<int32_t>(), COUNT);
}
#endif

#if PROBE_102
PROBE(102)
{
    DataCopy(bench.Target<int32_t>(), bench.Source<int32_t>(), COUNT);
    Duplicate(bench.Source<int32_t>(), 7, COUNT);
}
#endif

#if PROBE_103
PROBE(103)
{
    DataCopy(bench.Target<int32_t>(), bench.Source<int32_t>(), COUNT);
    Duplicate(bench.Target<int32_t>(), 7, COUNT);
}
#endif

#if PROBE_104
PROBE(104)
{
    uint64_t even[2] = {0x55, 0}, odd[2] = {0xAA, 0};
    Duplicate(bench.Target<int32_t>(), 7, even, 1, 1, 8);
    Duplicate(bench.Target<int32_t>(), 9, odd, 1, 1, 8);
}
#endif

#if PROBE_111
PROBE(111)
{
    LocalTensor<int32_t> words = bench.Scratch<int32_t>();
    Duplicate(words[COUNT].ReinterpretCast<uint16_t>(), static_cast<uint16_t>(0), 2 * COUNT);
    DataCopy(bench.Target<int32_t>(), words[COUNT], COUNT);
}
#endif

#if PROBE_112
// Each iteration copies the block that the previous one wrote. The count comes from the input, so
// that the compiler cannot unroll the loop.
__aicore__ inline void CarriedByLoop(Bench& bench, uint32_t count)
{
    LocalTensor<int32_t> target = bench.Target<int32_t>();
    Duplicate(target, 7, 8);
    for (uint32_t i = 0; i < count; ++i) {
        DataCopy(target[8 * (i + 1)], target[8 * i], 8);
    }
}

PROBE(112) { CarriedByLoop(bench, bench.Source<uint32_t>().GetValue(6)); }
#endif

#if PROBE_113
// The long fill delays the vector pipe's first wait until the flag has been set a second time.
PROBE(113)
{
    LocalTensor<int32_t> target = bench.Target<int32_t>(), scratch = bench.Scratch<int32_t>();
    Duplicate(target[COUNT], 0, TARGET_BYTES / sizeof(int32_t) - COUNT);
    for (uint32_t at = 0; at < 16; at += 8) {
        DataCopy(scratch[at], bench.Input<int32_t>()[at], 8);
        SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
        WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
        DataCopy(target[at], scratch[at], 8);
    }
}
#endif

#if PROBE_191
PROBE(191)
{
    DataCopy(bench.Scratch<int32_t>(), bench.Input<int32_t>(), COUNT);
    SetFlag<HardEvent::MTE2_S>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_S>(EVENT_ID0);
    DataCopy(bench.Target<int32_t>(), bench.Scratch<int32_t>(), COUNT);
}
#endif

#if PROBE_201
PROBE(201)
{
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    Duplicate(bench.Target<int32_t>(), 7, 8);
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
}
#endif

#if PROBE_421
PROBE(421)
{
    int32_t first = bench.Source<int32_t>().GetValue(0);
    Duplicate(bench.Source<int32_t>(), 7, 8);
    bench.Target<int32_t>().SetValue(0, first);
}
#endif

#include "entry.h"
