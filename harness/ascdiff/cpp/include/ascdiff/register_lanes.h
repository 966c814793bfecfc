// Filling registers, and moving elements between their lanes.
#pragma once

#include "registers.h"

namespace AscendC {

enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg> void ClearSpr(ascdiff::Site at = {}) { ascdiff::call(at, "Reg::ClearSpr"); }
template <SpecialPurposeReg> int64_t GetSpr(ascdiff::Site at = {}) { return ascdiff::ask<int64_t>(at, "Reg::GetSpr"); }

namespace Reg {

ASCDIFF_ENUM(IndexOrder, INCREASE_ORDER, DECREASE_ORDER)

#define ASCDIFF_LANE ascdiff::dtype<ascdiff::Lane<T, R>>

#define ASCDIFF_MOVE(Name)                                                                                  \
    template <typename T = DefaultType, typename R> void Name(R& dst, R& src, ascdiff::Site at = {})        \
    { ascdiff::assign(ascdiff::into(dst), at, "Reg::Move", ASCDIFF_LANE, src); }                            \
    template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, typename R,            \
              typename = typename R::ActualT>                                                               \
    void Name(R& dst, R& src, const MaskReg& mask, ascdiff::Site at = {})                                   \
    {                                                                                                       \
        static_assert(mode == MaskMergeMode::MERGING, "on the 950 this call only merges");                  \
        ascdiff::assign(ascdiff::into(dst), at, "Reg::Move", ASCDIFF_LANE, src, dst, mask);                 \
    }
ASCDIFF_MOVE(Move) ASCDIFF_MOVE(Copy)
#undef ASCDIFF_MOVE

// As in the vendor's header, a call merges by zeroing into a spare register and moving that.
template <MaskMergeMode mode, typename R, typename... Arguments>
ASCDIFF_UNCHECKED void AssignMasked(R& dst, const MaskReg& mask, const ascdiff::Site& at, const char* name,
                                    const Arguments&... arguments)
{
    static_assert(mode != MaskMergeMode::UNKNOWN, "the merge mode must be ZEROING or MERGING");
    if constexpr (mode == MaskMergeMode::MERGING) {
        R spare;
        ascdiff::assign(ascdiff::into(spare), at, name, arguments...);
        Move(dst, spare, mask, at);
    } else {
        ascdiff::assign(ascdiff::into(dst), at, name, arguments...);
    }
}

template <typename T = DefaultType, typename S, typename R>
ASCDIFF_UNCHECKED void Duplicate(R& dst, S scalar, ascdiff::Site at = {})
{
    const auto element = ascdiff::Lane<T, R>(scalar);
    if constexpr (R::REG_NUM == 1) ascdiff::assign(ascdiff::into(dst), at, "Reg::Duplicate", ASCDIFF_LANE, element);
    else ascdiff::assign(ascdiff::into(dst), at, "Reg::Duplicate", ASCDIFF_LANE, element, 2);
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename R,
          typename = std::enable_if_t<!std::is_same_v<S, R>>>
ASCDIFF_UNCHECKED void Duplicate(R& dst, S scalar, const MaskReg& mask, ascdiff::Site at = {})
{
    AssignMasked<mode>(dst, mask, at, "Reg::Duplicate", ASCDIFF_LANE, ascdiff::Lane<T, R>(scalar), R::REG_NUM, mask);
}

template <typename T = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename R>
void Duplicate(R& dst, R& src, const MaskReg& mask, ascdiff::Site at = {})
{
    AssignMasked<mode>(dst, mask, at, "Reg::Duplicate<HighLowPart>", ASCDIFF_LANE, part, src, mask);
}

template <typename T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename S, typename R>
void Arange(R& dst, S scalar, ascdiff::Site at = {})
{
    const auto lowest = ascdiff::Lane<T, R>(scalar);
    if constexpr (R::REG_NUM == 1 && order == IndexOrder::INCREASE_ORDER) {
        ascdiff::assign(ascdiff::into(dst), at, "Reg::Arange", ASCDIFF_LANE, lowest);
    } else {
        ascdiff::assign(ascdiff::into(dst), at, "Reg::Arange", ASCDIFF_LANE, lowest, R::REG_NUM, order);
    }
}

template <typename T = DefaultType, typename U = DefaultType, typename R, typename I>
ASCDIFF_UNCHECKED void Gather(R& dst, R& src, I& index, ascdiff::Site at = {})
{
    ascdiff::assign(ascdiff::into(dst), at, "Reg::Gather", ASCDIFF_LANE, src, index);
}

#define ASCDIFF_DEAL(Name)                                                                                  \
    template <typename T = DefaultType, typename R>                                                         \
    ASCDIFF_UNCHECKED void Name(R& dst0, R& dst1, R& src0, R& src1, ascdiff::Site at = {})                  \
    { ascdiff::assign(ascdiff::into(dst0, dst1), at, "Reg::" #Name, ASCDIFF_LANE, src0, src1); }
ASCDIFF_DEAL(Interleave) ASCDIFF_DEAL(DeInterleave)
#undef ASCDIFF_DEAL

template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          typename R, typename Narrow>
ASCDIFF_UNCHECKED void UnPack(R& dst, Narrow& src, ascdiff::Site at = {})
{
    const auto narrow = ascdiff::dtype<ascdiff::Lane<U, Narrow>>;
    static_assert(R::REG_NUM == 1 || part == HighLowPart::LOWEST, "two registers take only LOWEST");
    if constexpr (R::REG_NUM == 1) ascdiff::assign(ascdiff::into(dst), at, "Reg::UnPack", ASCDIFF_LANE, narrow, src, part);
    else ascdiff::assign(ascdiff::into(dst), at, "Reg::UnPack", ASCDIFF_LANE, narrow, src, part, 2);
}

template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          typename R, typename Wide>
void Pack(R& dst, Wide& src, ascdiff::Site at = {})
{
    ascdiff::assign(ascdiff::into(dst), at, "Reg::Pack", ASCDIFF_LANE, ascdiff::dtype<ascdiff::Lane<U, Wide>>, src, part);
}

enum class GatherMaskMode { NO_STORE_REG, STORE_REG };

#define ASCDIFF_SQUEEZE(Name)                                                                               \
    template <typename T = DefaultType, GatherMaskMode mode = GatherMaskMode::NO_STORE_REG, typename R>     \
    void Name(R& dst, R& src, const MaskReg& mask, ascdiff::Site at = {})                                   \
    { ascdiff::assign(ascdiff::into(dst), at, "Reg::Squeeze", ASCDIFF_LANE, mode == GatherMaskMode::STORE_REG, src, mask); }
ASCDIFF_SQUEEZE(Squeeze) ASCDIFF_SQUEEZE(GatherMask)
#undef ASCDIFF_SQUEEZE

using AscendC::ClearSpr, AscendC::GetSpr;

}  // namespace Reg
}  // namespace AscendC
