// Scatters to the Unified Buffer.
#pragma once

#include "transfers.h"

namespace AscendC {
namespace Reg {

#define ASCDIFF_SCATTER(Scatter)                                                                            \
    template <typename T, typename U = DefaultType, typename R, typename I>                                 \
    ASCDIFF_UNCHECKED void Scatter(T* address, R& src, I& index, const MaskReg& mask, ASCDIFF_AT)           \
    {                                                                                                       \
        if constexpr (sizeof(T) < 8) ascdiff::call(at, "Reg::Scatter", ascdiff::dtype<T>, address, src, index, mask); \
        else ascdiff::call(at, "Reg::Scatter<b64>", ascdiff::dtype<T>, address, src,                        \
                           ascdiff::dtype<ascdiff::Lane<U, I>>, index, mask);                               \
    }
ASCDIFF_SCATTER(Scatter) ASCDIFF_SCATTER(DataCopyScatter)
#undef ASCDIFF_SCATTER

}  // namespace Reg
}  // namespace AscendC
