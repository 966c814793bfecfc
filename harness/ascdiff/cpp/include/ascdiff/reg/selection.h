// Comparing, selecting and moving lanes.
#pragma once

#include "../modes.h"
#include "values.h"

namespace AscendC {
namespace Reg {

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

}  // namespace Reg
}  // namespace AscendC
