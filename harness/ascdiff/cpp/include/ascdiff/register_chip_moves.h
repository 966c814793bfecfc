// The memory-based calls that only the 950 has: loop mode for copies, and interleaving.
#pragma once

#include "tensors.h"

namespace AscendC {

ASCDIFF_ENUM(DataCopyMVType, UB_TO_OUT, OUT_TO_UB)

struct LoopModeParams {
    constexpr LoopModeParams() : LoopModeParams(0, 0, 0, 0, 0, 0) {}
    constexpr LoopModeParams(ascdiff::Int inner, ascdiff::Int outer, ascdiff::Int innerSrc, ascdiff::Int innerDst,
                             ascdiff::Int outerSrc, ascdiff::Int outerDst)
        : loop1Size(inner), loop2Size(outer), loop1SrcStride(innerSrc), loop1DstStride(innerDst),
          loop2SrcStride(outerSrc), loop2DstStride(outerDst) {}
    ASCDIFF_FIELDS("LoopModeParams", loop1Size, loop2Size, loop1SrcStride, loop1DstStride, loop2SrcStride, loop2DstStride)

    ascdiff::Field<uint32_t> loop1Size, loop2Size;
    ascdiff::Field<uint64_t> loop1SrcStride, loop1DstStride, loop2SrcStride, loop2DstStride;
};

inline void SetLoopModePara(const LoopModeParams& loops, DataCopyMVType direction, ascdiff::Site at = {})
{
    ascdiff::call(at, "SetLoopModePara", loops, direction);
}

inline void ResetLoopModePara(DataCopyMVType direction, ascdiff::Site at = {})
{
    ascdiff::call(at, "ResetLoopModePara", direction);
}

#define ASCDIFF_DEAL(Name)                                                                                  \
    template <typename T>                                                                                   \
    void Name(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,           \
              const LocalTensor<T>& src1, ascdiff::Int count, ascdiff::Site at = {})                        \
    { ascdiff::call(at, #Name, dst0, dst1, src0, src1, count); }
ASCDIFF_DEAL(Interleave) ASCDIFF_DEAL(DeInterleave)
#undef ASCDIFF_DEAL

template <typename T>
void DeInterleave(const LocalTensor<T>& evens, const LocalTensor<T>& odds, const LocalTensor<T>& src,
                  ascdiff::Int count, ascdiff::Site at = {})
{
    ascdiff::call(at, "DeInterleave", evens, odds, src, count);
}

}  // namespace AscendC
