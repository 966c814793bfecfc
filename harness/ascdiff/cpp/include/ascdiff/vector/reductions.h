// Reductions of whole tensors.
#pragma once

#include "../lanewise.h"

namespace AscendC {

#define ASCDIFF_EXTREME(Kind)                                                                                 \
    template <typename T>                                                                                     \
    void Reduce##Kind(ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Local<T> work,                   \
                      ascdiff::Int count, bool calIndex = false, ascdiff::Site at = {})                       \
    {                                                                                                         \
        ascdiff::call(at, "Reduce" #Kind, dst, src, work, count, calIndex);                                   \
    }                                                                                                         \
    template <typename T>                                                                                     \
    void Reduce##Kind(ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Local<T> work,                   \
                      ascdiff::Mask mask, ascdiff::Int repeatTime, ascdiff::Int srcRepStride,                 \
                      bool calIndex = false, ascdiff::Site at = {})                                           \
    {                                                                                                         \
        ascdiff::call(at, "Reduce" #Kind, dst, src, work, mask, repeatTime, srcRepStride, calIndex);          \
    }
ASCDIFF_EXTREME(Max) ASCDIFF_EXTREME(Min)
#undef ASCDIFF_EXTREME

template <typename T, bool isSetMask = true>
void ReduceSum(ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Local<T> work, ascdiff::Int count,
               ascdiff::Site at = {})
{
    ascdiff::call(at, "ReduceSum", dst, src, work, ascdiff::Mask(count).when(isSetMask || ascdiff::kHasRegisters));
}

template <typename T>
void ReduceSum(ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Local<T> work, ascdiff::Mask mask,
               ascdiff::Int repeatTime, ascdiff::Int srcRepStride, ascdiff::Site at = {})
{
    ascdiff::call(at, "ReduceSum", dst, src, work, mask, repeatTime, srcRepStride);
}

template <typename T = int64_t> T GetAccVal(ascdiff::Site at = {})
{
    return ascdiff::ask<T>(at, "GetAccVal", ascdiff::dtype<T>);
}

template <typename T = int64_t> T GetReduceRepeatSumSpr(ascdiff::Site at = {}) { return GetAccVal<T>(at); }

}  // namespace AscendC
