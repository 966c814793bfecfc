// Arithmetic, logic, comparison, conversion and reduction in registers.
#pragma once

#include "modes.h"
#include "register_lanes.h"

namespace AscendC {
namespace Reg {

ASCDIFF_ENUM(RegLayout, UNKNOWN = -1, ZERO, ONE, TWO, THREE)
ASCDIFF_ENUM(SatMode, UNKNOWN = -1, NO_SAT, SAT)
ASCDIFF_ENUM(PairReduce, SUM)
using AscendC::DivAlgo, AscendC::ExpAlgo, AscendC::LnAlgo, AscendC::ReduceType, AscendC::SqrtAlgo;

#define ASCDIFF_REG_MODE MaskMergeMode mode = MaskMergeMode::ZEROING
#define ASCDIFF_ZEROING static_assert(mode == MaskMergeMode::ZEROING, "on the 950 this call only zeroes");
#define ASCDIFF_MERGING

#define ASCDIFF_REG_UNARY(Name)                                                                                 \
    template <typename T = DefaultType, ASCDIFF_REG_MODE, typename R, typename = typename R::ActualT>           \
    ASCDIFF_UNCHECKED void Name(R& dst, R& src, const MaskReg& mask, ascdiff::Site at = {})                 \
    { ASCDIFF_ZEROING ascdiff::assign(ascdiff::into(dst), at, "Reg::" #Name, ASCDIFF_LANE, src, mask); }
ASCDIFF_REG_UNARY(Abs) ASCDIFF_REG_UNARY(Neg) ASCDIFF_REG_UNARY(Relu) ASCDIFF_REG_UNARY(Not)
#undef ASCDIFF_REG_UNARY

#define ASCDIFF_REG_BINARY(Name, Meaning, MODES, ...)                                                           \
    template <typename T = DefaultType, ASCDIFF_REG_MODE, typename R>                                           \
    ASCDIFF_UNCHECKED void Name(R& dst, R& src0, R& src1, const MaskReg& mask, ascdiff::Site at = {})       \
    { ASCDIFF_##MODES AssignMasked<mode>(dst, mask, at, "Reg::" #Meaning, ASCDIFF_LANE, __VA_ARGS__, mask); }
#define ASCDIFF_REG_PLAIN(Name, MODES) ASCDIFF_REG_BINARY(Name, Name, MODES, src0, src1)
ASCDIFF_REG_PLAIN(Add, MERGING) ASCDIFF_REG_PLAIN(Max, MERGING) ASCDIFF_REG_PLAIN(Min, MERGING)
ASCDIFF_REG_PLAIN(Sub, ZEROING) ASCDIFF_REG_PLAIN(Mul, ZEROING) ASCDIFF_REG_PLAIN(Prelu, ZEROING)
ASCDIFF_REG_PLAIN(And, ZEROING) ASCDIFF_REG_PLAIN(Or, ZEROING) ASCDIFF_REG_PLAIN(Xor, ZEROING)
ASCDIFF_REG_PLAIN(AbsSub, ZEROING) ASCDIFF_REG_BINARY(FusedAbsSub, AbsSub, ZEROING, src0, src1)
ASCDIFF_REG_BINARY(MulAddDst, MulAddDst, ZEROING, dst, src0, src1)
ASCDIFF_REG_BINARY(Mula, MulAddDst, ZEROING, dst, src0, src1)
ASCDIFF_REG_BINARY(MulDstAdd, MulDstAdd, ZEROING, dst, src0, src1)
ASCDIFF_REG_BINARY(FusedMulDstAdd, MulDstAdd, ZEROING, dst, src0, src1)
#undef ASCDIFF_REG_PLAIN
#undef ASCDIFF_REG_BINARY

#define ASCDIFF_REG_SCALAR(Name, ...)                                                                           \
    template <typename T = DefaultType, typename S, ASCDIFF_REG_MODE, typename R>                               \
    ASCDIFF_UNCHECKED void Name(R& dst, R& src, S scalar, const MaskReg& mask, ascdiff::Site at = {})       \
    { ASCDIFF_ZEROING ascdiff::assign(ascdiff::into(dst), at, "Reg::" #Name, ASCDIFF_LANE, __VA_ARGS__, mask); }
#define ASCDIFF_REG_PLAIN(Name) ASCDIFF_REG_SCALAR(Name, src, ascdiff::Lane<T, R>(scalar))
ASCDIFF_REG_PLAIN(Adds) ASCDIFF_REG_PLAIN(Muls) ASCDIFF_REG_PLAIN(Maxs) ASCDIFF_REG_PLAIN(Mins) ASCDIFF_REG_PLAIN(LeakyRelu)
ASCDIFF_REG_SCALAR(Axpy, dst, src, ascdiff::Lane<T, R>(scalar))
ASCDIFF_REG_SCALAR(ShiftLefts, src, int16_t(scalar)) ASCDIFF_REG_SCALAR(ShiftRights, src, int16_t(scalar))
#undef ASCDIFF_REG_PLAIN
#undef ASCDIFF_REG_SCALAR

#define ASCDIFF_REG_SHIFT(Name)                                                                                 \
    template <typename T = DefaultType, typename U = DefaultType, ASCDIFF_REG_MODE, typename R, typename D>     \
    void Name(R& dst, R& src, D& distances, const MaskReg& mask, ascdiff::Site at = {})                     \
    { ASCDIFF_ZEROING ascdiff::assign(ascdiff::into(dst), at, "Reg::" #Name, ASCDIFF_LANE, src, distances, mask); }
ASCDIFF_REG_SHIFT(ShiftLeft) ASCDIFF_REG_SHIFT(ShiftRight)
#undef ASCDIFF_REG_SHIFT

template <typename T = DefaultType, typename R>
void Mull(R& low, R& high, R& src0, R& src1, const MaskReg& mask, ascdiff::Site at = {})
{
    ascdiff::assign(ascdiff::into(low, high), at, "Reg::Mull", ASCDIFF_LANE, src0, src1, mask);
}

#define ASCDIFF_SPECIFIC(Name, ...)                                                                         \
    struct Name##SpecificMode {                                                                             \
        MaskMergeMode mrgMode = MaskMergeMode::ZEROING;                                                     \
        __VA_ARGS__ Name##Algo algo = Name##Algo::INTRINSIC;                                                \
    };
ASCDIFF_SPECIFIC(Exp, ) ASCDIFF_SPECIFIC(Ln, ) ASCDIFF_SPECIFIC(Log, ) ASCDIFF_SPECIFIC(Log2, ) ASCDIFF_SPECIFIC(Log10, )
ASCDIFF_SPECIFIC(Div, bool precisionMode = false;) ASCDIFF_SPECIFIC(Sqrt, bool precisionMode = false;)
#undef ASCDIFF_SPECIFIC

// `choice` is a MaskMergeMode, or points to the call's SpecificMode.
template <auto choice, typename R, typename... Arguments>
ASCDIFF_UNCHECKED void Approximate(R& dst, const ascdiff::Site& at, const char* name, const Arguments&... arguments)
{
    if constexpr (std::is_pointer_v<decltype(choice)>) {
        constexpr MaskMergeMode mode = choice->mrgMode;
        ASCDIFF_ZEROING
        if constexpr (std::is_same_v<decltype(choice), const SqrtSpecificMode*> && sizeof(typename R::ActualT) == 4) {
            const SqrtAlgo algo = choice->precisionMode ? SqrtAlgo::FAST_INVERSE : choice->algo;
            ascdiff::assign(ascdiff::into(dst), at, name, arguments..., algo);
        } else {
            ascdiff::assign(ascdiff::into(dst), at, name, arguments..., choice->algo);
        }
    } else {
        constexpr MaskMergeMode mode = choice;
        ASCDIFF_ZEROING ascdiff::assign(ascdiff::into(dst), at, name, arguments...);
    }
}

#define ASCDIFF_REG_APPROXIMATE(Name)                                                                           \
    template <typename T = DefaultType, auto choice = MaskMergeMode::ZEROING, typename R>                   \
    void Name(R& dst, R& src, const MaskReg& mask, ascdiff::Site at = {})                                   \
    { Approximate<choice>(dst, at, "Reg::" #Name, ASCDIFF_LANE, src, mask); }
ASCDIFF_REG_APPROXIMATE(Exp) ASCDIFF_REG_APPROXIMATE(Sqrt) ASCDIFF_REG_APPROXIMATE(Ln)
ASCDIFF_REG_APPROXIMATE(Log) ASCDIFF_REG_APPROXIMATE(Log2) ASCDIFF_REG_APPROXIMATE(Log10)
#undef ASCDIFF_REG_APPROXIMATE

template <typename T = DefaultType, auto choice = MaskMergeMode::ZEROING, typename R>
void Div(R& dst, R& src0, R& src1, const MaskReg& mask, ascdiff::Site at = {})
{
    Approximate<choice>(dst, at, "Reg::Div", ASCDIFF_LANE, src0, src1, mask);
}

template <typename T = DefaultType, CMPMODE relation = CMPMODE::EQ, typename R>
ASCDIFF_UNCHECKED void Compare(MaskReg& dst, R& src0, R& src1, const MaskReg& mask, ascdiff::Site at = {})
{
    ascdiff::assign({dst}, at, "Reg::Compare", ASCDIFF_LANE, relation, src0, src1, mask);
}

#define ASCDIFF_REG_COMPARES(Name)                                                                              \
    template <typename T = DefaultType, CMPMODE relation = CMPMODE::EQ, typename R, typename S>             \
    ASCDIFF_UNCHECKED void Name(MaskReg& dst, R& src, S scalar, const MaskReg& mask, ascdiff::Site at = {}) \
    { ascdiff::assign({dst}, at, "Reg::Compares", ASCDIFF_LANE, relation, src, ascdiff::Lane<T, R>(scalar), mask); }
ASCDIFF_REG_COMPARES(Compares) ASCDIFF_REG_COMPARES(CompareScalar)
#undef ASCDIFF_REG_COMPARES

template <typename T = DefaultType, typename R>
ASCDIFF_UNCHECKED void Select(R& dst, R& src0, R& src1, const MaskReg& mask, ascdiff::Site at = {})
{
    ascdiff::assign(ascdiff::into(dst), at, "Reg::Select", ASCDIFF_LANE, src0, src1, mask);
}

// A trait reaches Cast as a number: g++ 12 crashes on a reference to a class template's own.
enum class CastCode : uint32_t {};

struct CastTrait {
    ASCDIFF_FIELDS("CastTrait", layoutMode, satMode, roundMode)
    constexpr operator CastCode() const
    {
        return CastCode(uint8_t(layoutMode) | uint8_t(satMode) << 8 | uint8_t(roundMode) << 16 | int(mrgMode) << 24);
    }
    static constexpr CastTrait Of(CastCode code)
    {
        const uint32_t bits = uint32_t(code);
        return {RegLayout(int8_t(bits)), SatMode(int8_t(bits >> 8)), MaskMergeMode(bits >> 24), RoundMode(int8_t(bits >> 16))};
    }

    RegLayout layoutMode = RegLayout::UNKNOWN;
    SatMode satMode = SatMode::UNKNOWN;
    MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
    RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait;

template <typename T = DefaultType, typename U = DefaultType, CastCode code = castTrait, typename R, typename From>
ASCDIFF_UNCHECKED void Cast(R& dst, From& src, const MaskReg& mask, ascdiff::Site at = {})
{
    constexpr CastTrait trait = CastTrait::Of(code);
    AssignMasked<trait.mrgMode>(dst, mask, at, "Reg::Cast", ASCDIFF_LANE, ascdiff::dtype<ascdiff::Lane<U, From>>, trait,
                                src, mask, R::REG_NUM);
}

template <typename T = DefaultType, RoundMode rounding = RoundMode::CAST_NONE, ASCDIFF_REG_MODE, typename R>
void Truncate(R& dst, R& src, const MaskReg& mask, ascdiff::Site at = {})
{
    ASCDIFF_ZEROING ascdiff::assign(ascdiff::into(dst), at, "Reg::Truncate", ASCDIFF_LANE, rounding, src, mask);
}

#define ASCDIFF_REG_REDUCE(Name)                                                                                \
    template <ReduceType kind = ReduceType::SUM, typename T = DefaultType, typename U = DefaultType,        \
              ASCDIFF_REG_MODE, typename R, typename From>                                                      \
    void Name(R& dst, const From& src, const MaskReg& mask, ascdiff::Site at = {})                          \
    {                                                                                                       \
        ASCDIFF_ZEROING                                                                                     \
        ascdiff::assign(ascdiff::into(dst), at, "Reg::" #Name, kind, ASCDIFF_LANE,                          \
                        ascdiff::dtype<ascdiff::Lane<U, From>>, src, mask);                                 \
    }
ASCDIFF_REG_REDUCE(Reduce) ASCDIFF_REG_REDUCE(ReduceDataBlock)
#undef ASCDIFF_REG_REDUCE

template <ReduceType kind, typename T, MaskMergeMode mode, typename R>
void ReduceDataBlock(R& dst, const R& src, const MaskReg& mask, ascdiff::Site at = {})
{
    ReduceDataBlock<kind, T, T, mode>(dst, src, mask, at);
}

template <typename T = DefaultType, typename U = DefaultType, ASCDIFF_REG_MODE, typename R, typename From>
void ReduceSum(R& dst, const From& src, const MaskReg& mask, ascdiff::Site at = {})
{
    Reduce<ReduceType::SUM, T, U, mode>(dst, src, mask, at);
}

template <PairReduce = PairReduce::SUM, typename T = DefaultType, ASCDIFF_REG_MODE, typename R>
void PairReduceElem(R& dst, const R& src, const MaskReg& mask, ascdiff::Site at = {})
{
    ASCDIFF_ZEROING ascdiff::assign(ascdiff::into(dst), at, "Reg::PairReduceElem", ASCDIFF_LANE, src, mask);
}

#define ASCDIFF_OLDER(Name, ...)                                                                            \
    template <typename T = DefaultType, ASCDIFF_REG_MODE, typename R>                                           \
    void Name(R& dst, const R& src, const MaskReg& mask, ascdiff::Site at = {}) { __VA_ARGS__(dst, src, mask, at); }
ASCDIFF_OLDER(ReduceMax, Reduce<ReduceType::MAX, T, T, mode>)
ASCDIFF_OLDER(ReduceMin, Reduce<ReduceType::MIN, T, T, mode>)
ASCDIFF_OLDER(ReduceSumWithDataBlock, ReduceDataBlock<ReduceType::SUM, T, T, mode>)
ASCDIFF_OLDER(ReduceMaxWithDataBlock, ReduceDataBlock<ReduceType::MAX, T, T, mode>)
ASCDIFF_OLDER(ReduceMinWithDataBlock, ReduceDataBlock<ReduceType::MIN, T, T, mode>)
ASCDIFF_OLDER(PairReduceSum, PairReduceElem<PairReduce::SUM, T, mode>)
#undef ASCDIFF_OLDER
#undef ASCDIFF_MERGING
#undef ASCDIFF_ZEROING
#undef ASCDIFF_REG_MODE

}  // namespace Reg

// Traits from the vendor's private headers, which its operators use.
#define ASCDIFF_TRAIT(name, saturation, rounding)                                                           \
    inline constexpr Reg::CastTrait name = {Reg::RegLayout::ZERO, Reg::SatMode::saturation,                 \
                                            Reg::MaskMergeMode::ZEROING, RoundMode::rounding};
ASCDIFF_TRAIT(layoutZMrgZ, UNKNOWN, UNKNOWN) ASCDIFF_TRAIT(layoutZSatSMrgZ, SAT, UNKNOWN)
ASCDIFF_TRAIT(layoutZSatSMrgZRndA, SAT, CAST_ROUND) ASCDIFF_TRAIT(layoutZSatSMrgZRndR, SAT, CAST_RINT)
ASCDIFF_TRAIT(layoutZMrgZRndR, UNKNOWN, CAST_RINT) ASCDIFF_TRAIT(layoutZMrgZRndA, UNKNOWN, CAST_ROUND)
ASCDIFF_TRAIT(layoutZMrgZRndC, UNKNOWN, CAST_CEIL) ASCDIFF_TRAIT(layoutZMrgZRndF, UNKNOWN, CAST_FLOOR)
ASCDIFF_TRAIT(layoutZMrgZRndZ, UNKNOWN, CAST_TRUNC)
#undef ASCDIFF_TRAIT

}  // namespace AscendC
