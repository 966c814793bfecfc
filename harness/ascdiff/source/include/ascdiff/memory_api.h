// The families of memory-based vector calls.
#pragma once

#include "vector.h"

namespace AscendC {

template <typename T>
void Add(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, ascdiff::Int count,
         ascdiff::Site at = {})
{
    ascdiff::call(at, "Add", dst, src0, src1, count);
}

}  // namespace AscendC
