// Moving elements between the lanes of registers.
#pragma once

#include "values.h"

namespace AscendC {
namespace Reg {

template <typename T = DefaultType, typename U = DefaultType, typename R, typename I>
ASCDIFF_UNCHECKED void Gather(R& dst, R& src, I& index, ascdiff::Site at = {})
{
    ascdiff::assign(ascdiff::into(dst), at, "Reg::Gather", ASCDIFF_LANE, src, index);
}

#define ASCDIFF_INTERLEAVE(Name)                                                                            \
    template <typename T = DefaultType, typename R>                                                         \
    ASCDIFF_UNCHECKED void Name(R& dst0, R& dst1, R& src0, R& src1, ascdiff::Site at = {})                  \
    { ascdiff::assign(ascdiff::into(dst0, dst1), at, "Reg::" #Name, ASCDIFF_LANE, src0, src1); }
ASCDIFF_INTERLEAVE(Interleave) ASCDIFF_INTERLEAVE(DeInterleave)
#undef ASCDIFF_INTERLEAVE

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

}  // namespace Reg
}  // namespace AscendC
