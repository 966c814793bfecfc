// Loop mode for copies, which only the 950 has.
#pragma once

#include "forward.h"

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

}  // namespace AscendC
