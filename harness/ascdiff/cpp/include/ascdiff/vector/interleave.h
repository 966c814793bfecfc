// Interleaving two tensors, and the reverse. Only the 950 has these.
#pragma once

#include "../tensors.h"

namespace AscendC {

#define ASCDIFF_INTERLEAVE(Name)                                                                            \
    template <typename T>                                                                                   \
    void Name(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src0,           \
              const LocalTensor<T>& src1, ascdiff::Int count, ascdiff::Site at = {})                        \
    { ascdiff::call(at, #Name, dst0, dst1, src0, src1, count); }
ASCDIFF_INTERLEAVE(Interleave) ASCDIFF_INTERLEAVE(DeInterleave)
#undef ASCDIFF_INTERLEAVE

template <typename T>
void DeInterleave(const LocalTensor<T>& evens, const LocalTensor<T>& odds, const LocalTensor<T>& src,
                  ascdiff::Int count, ascdiff::Site at = {})
{
    ascdiff::call(at, "DeInterleave", evens, odds, src, count);
}

}  // namespace AscendC
