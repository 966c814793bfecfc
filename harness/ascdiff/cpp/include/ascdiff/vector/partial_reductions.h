// Reductions of pairs, blocks and repeats.
#pragma once

#include "../lanewise.h"
#include "../modes.h"

namespace AscendC {

ASCDIFF_ENUM(ReduceOrder, ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX)

#define ASCDIFF_STRIDES ascdiff::Int dstRepStride, ascdiff::Int srcBlkStride, ascdiff::Int srcRepStride
#define ASCDIFF_OPERANDS dst, src, mask.when(isSetMask), repeatTime, dstRepStride, srcBlkStride, srcRepStride

#define ASCDIFF_BY_KIND(Name)                                                                             \
    template <ReduceType kind, typename T, typename U, bool isSetMask = true>                             \
    void Name(ascdiff::Local<T> dst, ascdiff::Local<U> src, ascdiff::Mask mask, ascdiff::Int repeatTime,  \
              ASCDIFF_STRIDES, ascdiff::Site at = {})                                                     \
    {                                                                                                     \
        ascdiff::call(at, #Name, kind, ASCDIFF_OPERANDS);                                                 \
    }
ASCDIFF_BY_KIND(ReducePairElem) ASCDIFF_BY_KIND(ReduceDataBlock)

template <ReduceType kind, typename T, typename U, bool isSetMask = true>
void ReduceRepeat(ascdiff::Local<T> dst, ascdiff::Local<U> src, ascdiff::Mask mask, ascdiff::Int repeatTime,
                  ASCDIFF_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ascdiff::Site at = {})
{
    ascdiff::call(at, "ReduceRepeat", kind, ASCDIFF_OPERANDS, order);
}

// These older names take the repeats before the mask.
#define ASCDIFF_REPEATS_FIRST(Name)                                                                       \
    template <typename T, bool isSetMask = true>                                                          \
    void Name(ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Int repeatTime, ascdiff::Mask mask,  \
              ASCDIFF_STRIDES, ascdiff::Site at = {})                                                     \
    {                                                                                                     \
        ascdiff::call(at, #Name, ASCDIFF_OPERANDS);                                                       \
    }
ASCDIFF_REPEATS_FIRST(PairReduceSum) ASCDIFF_REPEATS_FIRST(BlockReduceSum)
ASCDIFF_REPEATS_FIRST(BlockReduceMax) ASCDIFF_REPEATS_FIRST(BlockReduceMin)

template <typename T, bool isSetMask = true, typename U = T>
void WholeReduceSum(ascdiff::Local<U> dst, ascdiff::Local<T> src, ascdiff::Mask mask, ascdiff::Int repeatTime,
                    ASCDIFF_STRIDES, ascdiff::Site at = {})
{
    ascdiff::call(at, "WholeReduceSum", ASCDIFF_OPERANDS);
}

template <typename T, bool isSetMask = true, typename U = T>
void RepeatReduceSum(ascdiff::Local<U> dst, ascdiff::Local<T> src, ascdiff::Int repeatTime, ascdiff::Mask mask,
                     ascdiff::Int, ascdiff::Int srcBlkStride, ascdiff::Int dstRepStride, ascdiff::Int srcRepStride,
                     ascdiff::Site at = {})
{
    ascdiff::call(at, "WholeReduceSum", ASCDIFF_OPERANDS);
}

#define ASCDIFF_EXTREME(Kind)                                                                                 \
    template <typename T, bool isSetMask = true>                                                              \
    void WholeReduce##Kind(ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Mask mask,                  \
                           ascdiff::Int repeatTime, ASCDIFF_STRIDES,                                          \
                           ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ascdiff::Site at = {})         \
    {                                                                                                         \
        ascdiff::call(at, "WholeReduce" #Kind, ASCDIFF_OPERANDS, order);                                      \
    }
ASCDIFF_EXTREME(Max) ASCDIFF_EXTREME(Min)

#undef ASCDIFF_STRIDES
#undef ASCDIFF_OPERANDS
#undef ASCDIFF_BY_KIND
#undef ASCDIFF_REPEATS_FIRST
#undef ASCDIFF_EXTREME

}  // namespace AscendC
