// The values that casts, padding and arithmetic produce, on both chips.
#include "bench.h"

constexpr uint32_t COUNT = 16;

template <typename To, typename From>
__aicore__ inline void Convert(Bench& bench, RoundMode mode, uint32_t row = 0)
{
    Cast(bench.Target<To>()[row * COUNT], bench.Source<From>(), mode, COUNT);
}

__aicore__ inline void DirectedRounding(Bench& bench)
{
    Convert<half, float>(bench, RoundMode::CAST_FLOOR, 0);
    Convert<half, float>(bench, RoundMode::CAST_CEIL, 1);
    Convert<half, float>(bench, RoundMode::CAST_TRUNC, 2);
    Convert<half, float>(bench, RoundMode::CAST_ODD, 3);
}

// Two bursts of three elements, each of which leaves the rest of a block to be filled.
template <typename T> __aicore__ inline void ShortBursts(Bench& bench, bool isPad, T value)
{
    DataCopyExtParams bursts{2, 3 * sizeof(T), 0, 0, 0};
    DataCopyPadExtParams<T> padding{isPad, 0, 0, value};
    DataCopyPad(bench.Target<T>(), bench.Input<T>(), bursts, padding);
}

__aicore__ inline void ShortBurstsAfterSetPadValue(Bench& bench)
{
    SetPadValue<int32_t>(77);
    ShortBursts<int32_t>(bench, false, 0);
}

// The exact result is 2^-24, which rounding the product loses.
__aicore__ inline void CancellingAxpy(Bench& bench)
{
    Duplicate(bench.Target<float>(), -1.00048828125f, 1);
    PipeBarrier<PIPE_V>();
    Axpy(bench.Target<float>(), bench.Source<float>(), 1.000244140625f, 1);
}

template <SaturationMode mode> __aicore__ inline void Saturating(Bench& bench, bool multiplies)
{
    LocalTensor<int32_t> source = bench.Source<int32_t>(), target = bench.Target<int32_t>();
    SetSaturationFlag<mode>(true);
    if (multiplies) Mul(target, source, source[8], 2);
    else Add(target, source, source[8], 2);
    SetSaturationFlag<mode>(false);
}

__aicore__ inline void Run(Bench& bench, uint32_t number)
{
    switch (number) {
        case 61:
        case 71: return Convert<half, float>(bench, RoundMode::CAST_RINT);
        case 62: return Convert<bfloat16_t, float>(bench, RoundMode::CAST_RINT);
        case 63: return Convert<float, half>(bench, RoundMode::CAST_NONE);
        case 64: return Convert<float, bfloat16_t>(bench, RoundMode::CAST_NONE);
        case 65: return DirectedRounding(bench);
        case 91: return ShortBursts<int32_t>(bench, false, 0);
        case 92: return ShortBursts<int64_t>(bench, false, 0);
        case 93: return ShortBursts<int32_t>(bench, true, 77);
        case 94: return ShortBurstsAfterSetPadValue(bench);
        case 181: return Convert<bfloat16_t, float>(bench, RoundMode::CAST_NONE);
        case 182: return Duplicate(bench.Target<int32_t>(), 7, 0);
        case 341: return CancellingAxpy(bench);
        case 351: return WholeReduceSum(bench.Target<half>(), bench.Source<half>(), 4, 1, 1, 1, 8);
        case 441: return Saturating<SaturationMode::INT>(bench, false);
        case 442: return Saturating<SaturationMode::INT>(bench, true);
        case 444: return Saturating<SaturationMode::FLOAT>(bench, false);
        case 451: return WholeReduceMax(bench.Target<float>(), bench.Source<float>(), 3, 1, 1, 1, 8);
        case 452: return WholeReduceMin(bench.Target<float>(), bench.Source<float>(), 3, 1, 1, 1, 8);
    }
}

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Choice, choice, tiling);
    Bench bench(x, y);
    Run(bench, choice.number);
    bench.Store();
}
