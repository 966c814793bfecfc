// The values that casts, padding and arithmetic produce, on both chips.
#include "bench.h"

constexpr uint32_t COUNT = 16;

#if PROBE_61 || PROBE_62 || PROBE_63 || PROBE_64 || PROBE_65 || PROBE_71 || PROBE_181
template <typename To, typename From>
__aicore__ inline void Convert(Bench& bench, RoundMode mode, uint32_t row = 0)
{
    Cast(bench.Target<To>()[row * COUNT], bench.Source<From>(), mode, COUNT);
}
#endif

#if PROBE_61
PROBE(61) { Convert<half, float>(bench, RoundMode::CAST_RINT); }
#endif

#if PROBE_71
PROBE(71) { Convert<half, float>(bench, RoundMode::CAST_RINT); }
#endif

#if PROBE_62
PROBE(62) { Convert<bfloat16_t, float>(bench, RoundMode::CAST_RINT); }
#endif

#if PROBE_63
PROBE(63) { Convert<float, half>(bench, RoundMode::CAST_NONE); }
#endif

#if PROBE_64
PROBE(64) { Convert<float, bfloat16_t>(bench, RoundMode::CAST_NONE); }
#endif

#if PROBE_65
PROBE(65)
{
    Convert<half, float>(bench, RoundMode::CAST_FLOOR, 0);
    Convert<half, float>(bench, RoundMode::CAST_CEIL, 1);
    Convert<half, float>(bench, RoundMode::CAST_TRUNC, 2);
    Convert<half, float>(bench, RoundMode::CAST_ODD, 3);
}
#endif

#if PROBE_91 || PROBE_92 || PROBE_93 || PROBE_94
// Two bursts of three elements, each of which leaves the rest of a block to be filled.
template <typename T> __aicore__ inline void ShortBursts(Bench& bench, bool isPad, T value)
{
    DataCopyExtParams bursts{2, 3 * sizeof(T), 0, 0, 0};
    DataCopyPadExtParams<T> padding{isPad, 0, 0, value};
    DataCopyPad(bench.Target<T>(), bench.Input<T>(), bursts, padding);
}
#endif

#if PROBE_91
PROBE(91) { ShortBursts<int32_t>(bench, false, 0); }
#endif

#if PROBE_92
PROBE(92) { ShortBursts<int64_t>(bench, false, 0); }
#endif

#if PROBE_93
PROBE(93) { ShortBursts<int32_t>(bench, true, 77); }
#endif

#if PROBE_94
PROBE(94)
{
    SetPadValue<int32_t>(77);
    ShortBursts<int32_t>(bench, false, 0);
}
#endif

#if PROBE_181
PROBE(181) { Convert<bfloat16_t, float>(bench, RoundMode::CAST_NONE); }
#endif

#if PROBE_182
PROBE(182) { Duplicate(bench.Target<int32_t>(), 7, 0); }
#endif

#if PROBE_341
// The exact result is 2^-24, which rounding the product loses.
PROBE(341)
{
    Duplicate(bench.Target<float>(), -1.00048828125f, 1);
    PipeBarrier<PIPE_V>();
    Axpy(bench.Target<float>(), bench.Source<float>(), 1.000244140625f, 1);
}
#endif

#if PROBE_351
PROBE(351) { WholeReduceSum(bench.Target<half>(), bench.Source<half>(), 4, 1, 1, 1, 8); }
#endif

#if PROBE_441 || PROBE_442 || PROBE_444
// SetSaturationFlag is not used here, since no release has it for the 950.
template <int8_t bit> __aicore__ inline void WithControlBit(Bench& bench, int64_t value, bool multiplies)
{
    LocalTensor<int32_t> source = bench.Source<int32_t>(), target = bench.Target<int32_t>();
    SetCtrlSpr<bit, bit>(value);
    if (multiplies) Mul(target, source, source[8], 2);
    else Add(target, source, source[8], 2);
    SetCtrlSpr<bit, bit>(1 - value);
}
#endif

#if PROBE_441
PROBE(441) { WithControlBit<53>(bench, 1, false); }
#endif

#if PROBE_442
PROBE(442) { WithControlBit<53>(bench, 1, true); }
#endif

#if PROBE_444
PROBE(444) { WithControlBit<48>(bench, 0, false); }
#endif

#if PROBE_445
PROBE(445)
{
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    Add(bench.Target<int32_t>(), bench.Source<int32_t>(), bench.Source<int32_t>()[8], 2);
    SetSaturationFlag<SaturationMode::FLOAT>(false);
}
#endif

#if PROBE_451
PROBE(451) { WholeReduceMax(bench.Target<float>(), bench.Source<float>(), 3, 1, 1, 1, 8); }
#endif

#if PROBE_452
PROBE(452) { WholeReduceMin(bench.Target<float>(), bench.Source<float>(), 3, 1, 1, 1, 8); }
#endif

#include "entry.h"
