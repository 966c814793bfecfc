// Loads, stores, masks and arithmetic in the 950's register API.
#include "bench.h"

using Words = __ubuf__ int32_t*;

constexpr uint32_t LANES = 64;
// The source is the first buffer, so this many words after it the physical Unified Buffer ends.
constexpr uint32_t UB_WORDS = 256 * 1024 / sizeof(int32_t);

__aicore__ inline void Move(Words target, Words source, uint32_t lanes)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<int32_t> value;
        Reg::MaskReg mask = Reg::UpdateMask<int32_t>(lanes);
        Reg::LoadAlign(value, source);
        Reg::StoreAlign(target, value, mask);
    }
}

// Shows the first block of each of two loads, with a step between them.
__aicore__ inline void LoadTwice(Words target, Words source, uint32_t step)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<int32_t> first, second;
        Reg::UnalignRegForLoad carry;
        Reg::MaskReg block = Reg::CreateMask<int32_t, Reg::MaskPattern::VL8>();
        Reg::LoadUnAlignPre(carry, source);
        Reg::LoadUnAlign(first, carry, source, step);
        Reg::LoadUnAlign(second, carry, source, step);
        Reg::StoreAlign(target, first, block);
        Reg::StoreAlign(target + 8, second, block);
    }
}

// Stores two rows through one carry, closing each.
__aicore__ inline void StoreRows(Words row0, uint32_t count0, Words row1, uint32_t count1,
                                 Words source)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<int32_t> value;
        Reg::UnalignRegForStore carry;
        Reg::LoadAlign(value, source);
        Reg::StoreUnAlign(row0, value, carry, count0);
        Reg::StoreUnAlignPost(row0, carry, 0);
        Reg::StoreUnAlign(row1, value, carry, count1);
        Reg::StoreUnAlignPost(row1, carry, 0);
    }
}

template <typename T, typename Index, typename SignedIndex>
__aicore__ inline void ScatterFourLanes(__ubuf__ T* target, __ubuf__ T* source)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<T> value;
        Reg::RegTensor<SignedIndex> index;
        Reg::MaskReg four = Reg::CreateMask<Index, Reg::MaskPattern::VL4>();
        Reg::LoadAlign(value, source);
        Reg::Arange(index, 0);
        Reg::Scatter(target, value, (Reg::RegTensor<Index>&)index, four);
    }
}

__aicore__ inline void DivideFromMinusFour(Words target, int32_t by)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<int32_t> dividend, divisor, quotient;
        Reg::MaskReg block = Reg::CreateMask<int32_t, Reg::MaskPattern::VL8>();
        Reg::Arange(dividend, -4);
        Reg::Duplicate(divisor, by);
        Reg::Div(quotient, dividend, divisor, block);
        Reg::StoreAlign(target, quotient, block);
    }
}

__aicore__ inline void StoreBytesUnderWordMask(__ubuf__ uint8_t* target, __ubuf__ uint8_t* source)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<uint8_t> value;
        Reg::MaskReg words = Reg::CreateMask<int32_t, Reg::MaskPattern::VL4>();
        Reg::LoadAlign(value, source);
        Reg::StoreAlign(target, value, words);
    }
}

__aicore__ inline void ShiftIntoSign(Words target, Words source)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<int32_t> value, shifted;
        Reg::MaskReg block = Reg::CreateMask<int32_t, Reg::MaskPattern::VL8>();
        Reg::LoadAlign(value, source);
        Reg::ShiftLefts(shifted, value, static_cast<int16_t>(30), block);
        Reg::StoreAlign(target, shifted, block);
    }
}

__aicore__ inline void MaximumOfFirstLane(__ubuf__ float* target, __ubuf__ float* source)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<float> value, maximum;
        Reg::MaskReg first = Reg::CreateMask<float, Reg::MaskPattern::VL1>();
        Reg::MaskReg block = Reg::CreateMask<float, Reg::MaskPattern::VL8>();
        Reg::LoadAlign(value, source);
        Reg::Duplicate(maximum, 7.0f);
        Reg::Reduce<Reg::ReduceType::MAX>(maximum, value, first);
        Reg::StoreAlign(target, maximum, block);
    }
}

__aicore__ inline void StorePartOfABlock(Words target, Words source)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<int32_t> value;
        Reg::MaskReg three = Reg::CreateMask<int32_t, Reg::MaskPattern::VL3>();
        Reg::LoadAlign(value, source);
        Reg::StoreAlign<int32_t, Reg::DataCopyMode::DATA_BLOCK_COPY>(target, value, 2, three);
    }
}

__aicore__ inline void SqueezeTwice(Words target, Words source)
{
    __VEC_SCOPE__ {
        Reg::RegTensor<int32_t> value, kept;
        Reg::UnalignRegForStore carry;
        Reg::MaskReg three = Reg::CreateMask<int32_t, Reg::MaskPattern::VL3>();
        Reg::ClearSpr<SpecialPurposeReg::AR>();
        for (uint16_t i = 0; i < 2; ++i) {
            Reg::LoadAlign(value, source + i * LANES);
            Reg::Squeeze<int32_t, Reg::GatherMaskMode::STORE_REG>(kept, value, three);
            Reg::StoreUnAlign<int32_t, Reg::PostLiteral::POST_MODE_UPDATE>(target, kept, carry);
        }
        Reg::StoreUnAlignPost(target, carry);
    }
}

// Each result starts a block.
__aicore__ inline void OverflowFromLowest(Words target, Words source)
{
    SetSaturationFlag<SaturationMode::INT>(true);
    __VEC_SCOPE__ {
        Reg::RegTensor<int32_t> lowest, minusOne, result;
        Reg::MaskReg first = Reg::CreateMask<int32_t, Reg::MaskPattern::VL1>();
        Reg::MaskReg two = Reg::CreateMask<int32_t, Reg::MaskPattern::VL2>();
        Reg::LoadAlign<int32_t, Reg::LoadDist::DIST_BRC_B32>(lowest, source);
        Reg::Duplicate(minusOne, -1);
        Reg::Neg(result, lowest, first);
        Reg::StoreAlign(target, result, first);
        Reg::Abs(result, lowest, first);
        Reg::StoreAlign(target + 8, result, first);
        Reg::Div(result, lowest, minusOne, first);
        Reg::StoreAlign(target + 16, result, first);
        Reg::Duplicate(result, 1);
        Reg::MulAddDst(result, lowest, minusOne, first);
        Reg::StoreAlign(target + 24, result, first);
        Reg::Reduce<Reg::ReduceType::SUM>(result, lowest, two);
        Reg::StoreAlign(target + 32, result, first);
    }
    SetSaturationFlag<SaturationMode::INT>(false);
}

__aicore__ inline void Run(Bench& bench, uint32_t number)
{
    Words source = bench.SourceAddress<int32_t>(), target = bench.TargetAddress<int32_t>();
    __ubuf__ uint8_t* sourceBytes = bench.SourceAddress<uint8_t>();
    __ubuf__ uint8_t* targetBytes = bench.TargetAddress<uint8_t>();
    switch (number) {
        case 131: return Move(target, source + UB_WORDS - 8, 8);
        case 132: return Move(source + UB_WORDS - 8, source, 0);
        case 133: return Move(target, source + 1, 8);
        case 141: return LoadTwice(target, source + 1, 0);
        case 142: return LoadTwice(target, source + 1, 13);
        case 143: return LoadTwice(target, source + 1, LANES + 13);
        case 144: return LoadTwice(target, source + UB_WORDS - LANES, 0);
        case 151: return StoreRows(target + 1, 3, target + 10, 0, source);
        case 152: return StoreRows(target + 1, 3, target + 5, 2, source);
        case 153: return StoreRows(target, LANES + 3, target + 2 * LANES, 0, source);
        case 161: return ScatterFourLanes<int32_t, uint32_t, int32_t>(target + 1, source);
        case 162: return ScatterFourLanes<uint8_t, uint16_t, int16_t>(targetBytes, sourceBytes);
        case 171: return DivideFromMinusFour(target, -3);
        case 172: return DivideFromMinusFour(target, 0);
        case 173: return StoreBytesUnderWordMask(targetBytes, sourceBytes);
        case 311: return ShiftIntoSign(target, source);
        case 321: return MaximumOfFirstLane(bench.TargetAddress<float>(), bench.SourceAddress<float>());
        case 331: return StorePartOfABlock(target, source);
        case 411: return SqueezeTwice(target, source);
        case 443: return OverflowFromLowest(target, source);
    }
}

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Choice, choice, tiling);
    Bench bench(x, y);
    Run(bench, choice.number);
    bench.Store();
}
