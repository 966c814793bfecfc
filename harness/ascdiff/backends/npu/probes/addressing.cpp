// Masks, strides and overlap on the 910B.
#include "bench.h"

constexpr uint32_t UB_BYTES = 192 * 1024;

template <typename T>
__aicore__ inline void CounterCopy(Bench& bench, uint32_t count, uint8_t repeats,
                                   const CopyRepeatParams& strides)
{
    SetMaskCount();
    SetVectorMask<T, MaskMode::COUNTER>(count);
    Copy<T, false>(bench.Target<T>(), bench.Source<T>(), MASK_PLACEHOLDER, repeats, strides);
    SetMaskNorm();
    ResetMask();
}

__aicore__ inline void LongCounterCopy(Bench& bench)
{
    CounterCopy<uint16_t>(bench, 70003, 1, {1, 0, 8, 0});
    PipeBarrier<PIPE_V>();
    DataCopy(bench.Target<uint16_t>(), bench.Target<uint16_t>()[69984], 32);
}

__aicore__ inline void MaskedCopy(Bench& bench, uint64_t lanes, uint8_t repeats,
                                  const CopyRepeatParams& strides)
{
    Copy(bench.Target<int32_t>(), bench.Source<int32_t>(), lanes, repeats, strides);
}

__aicore__ inline void KeepEvenOfFive(Bench& bench)
{
    uint64_t kept = 0;
    GatherMask(bench.Target<int32_t>(), bench.Source<int32_t>(), static_cast<uint8_t>(1), true, 5,
               GatherMaskParams(1, 2, 1, 0), kept);
}

__aicore__ inline void ReadAfterGatherMask(Bench& bench)
{
    uint64_t kept = 0;
    GatherMask(bench.Scratch<int32_t>(), bench.Source<int32_t>(), static_cast<uint8_t>(1), true, 256,
               GatherMaskParams(1, 1, 8, 0), kept);
    bench.Target<int32_t>().SetValue(0, bench.Scratch<int32_t>().GetValue(kept - 1));
}

__aicore__ inline void HighMaskWord(Bench& bench)
{
    SetVectorMask<int32_t, MaskMode::NORMAL>(UINT64_MAX, 3);
    Duplicate<int32_t, false>(bench.Target<int32_t>(), 7, MASK_PLACEHOLDER, 1, 1, 8);
    ResetMask();
}

// It makes no TPipe, whose constructor would set the mask.
__aicore__ inline void MaskAtEntry(GM_ADDR y)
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
    DataCopy(output, target, SHOWN_BYTES / sizeof(uint16_t));
    PipeBarrier<PIPE_ALL>();
}

__aicore__ inline void CopyOntoItself(Bench& bench)
{
    LocalTensor<int32_t> target = bench.Target<int32_t>();
    DataCopy(target, bench.Source<int32_t>(), 128);
    PipeBarrier<PIPE_V>();
    DataCopy(target[8], target, 128);
}

__aicore__ inline void CompareWithItself(Bench& bench, uint64_t lanes, uint8_t repeats)
{
    LocalTensor<float> zeros = bench.Scratch<float>();
    Duplicate(zeros, 0.0f, 128);
    PipeBarrier<PIPE_V>();
    Compare(bench.Target<uint8_t>(), zeros, zeros, CMPMODE::EQ, lanes, repeats, {1, 1, 1, 8, 8, 8});
    ResetMask();
}

__aicore__ inline void ShiftIntoSign(Bench& bench)
{
    ShiftLeft(bench.Target<int32_t>(), bench.Source<int32_t>(), 30, 8);
}

__aicore__ inline void Run(Bench& bench, uint32_t number)
{
    LocalTensor<int32_t> source = bench.Source<int32_t>(), target = bench.Target<int32_t>();
    switch (number) {
        case 11: return CounterCopy<int32_t>(bench, 11, 2, {1, 1, 2, 2});
        case 12: return LongCounterCopy(bench);
        case 21: return MaskedCopy(bench, 8, 2, {1, 1, 4097, 1});
        case 22: return DataCopy(target, bench.Input<int32_t>(), DataCopyParams(4097, 1, 0, 0));
        case 31: return MaskedCopy(bench, 64, 1, {0, 1, 8, 8});
        case 32: return MaskedCopy(bench, 8, 2, {1, 1, 0, 1});
        case 41: return KeepEvenOfFive(bench);
        case 42: return ReadAfterGatherMask(bench);
        case 51: return HighMaskWord(bench);
        case 81: return CopyOntoItself(bench);
        case 82: return DataCopy(target, source[1], 8);
        case 83: return DataCopy(target, source[UB_BYTES / sizeof(int32_t)], 8);
        case 361: return CompareWithItself(bench, 8, 1);
        case 362: return CompareWithItself(bench, 64, 2);
        case 431: return ShiftIntoSign(bench);
    }
}

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Choice, choice, tiling);
    if (choice.number == 52) {
        return MaskAtEntry(y);
    }
    Bench bench(x, y);
    Run(bench, choice.number);
    bench.Store();
}
