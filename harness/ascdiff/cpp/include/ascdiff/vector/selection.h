// Selecting lanes by the bits of a comparison.
#pragma once

#include "../lanewise.h"

namespace AscendC {

ASCDIFF_ENUM(SELMODE, VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE)

// Select sets the mask whatever isSetMask says.
#define ASCDIFF_SELECT(First, Second)                                                                      \
    template <typename T, typename U, bool = true>                                                         \
    void Select(ascdiff::Local<T> dst, ascdiff::Local<U> bits, First src0, Second src1, SELMODE mode,      \
                ascdiff::Int count, ascdiff::Site at = {})                                                 \
    {                                                                                                      \
        ascdiff::call(at, "Select", dst, bits, src0, src1, mode, count);                                   \
    }                                                                                                      \
    template <typename T, typename U, bool = true>                                                         \
    void Select(ascdiff::Local<T> dst, ascdiff::Local<U> bits, First src0, Second src1, SELMODE mode,      \
                ascdiff::Mask mask, ascdiff::Int repeatTime, const BinaryRepeatParams& strides,            \
                ascdiff::Site at = {})                                                                     \
    {                                                                                                      \
        ascdiff::call(at, "Select", dst, bits, src0, src1, mode, mask, repeatTime, strides);               \
    }
ASCDIFF_SELECT(ascdiff::Local<T>, ascdiff::Local<T>)
ASCDIFF_SELECT(ascdiff::Local<T>, ascdiff::Same<T>)
#if __NPU_ARCH__ == 3510
ASCDIFF_SELECT(ascdiff::Same<T>, ascdiff::Local<T>)
#endif
#undef ASCDIFF_SELECT

template <typename T, SELMODE mode>
void Select(ascdiff::Local<T> dst, ascdiff::Local<T> src0, ascdiff::Local<T> src1, ascdiff::Int repeatTime,
            const BinaryRepeatParams& strides, ascdiff::Site at = {})
{
    ascdiff::call(at, "Select", dst, nullptr, src0, src1, mode, nullptr, repeatTime, strides);
}

template <typename T, typename U>
void Select(ascdiff::Local<T> dst, ascdiff::Local<U> bits, ascdiff::Local<T> src0, ascdiff::Int repeatTime,
            const BinaryRepeatParams& strides, ascdiff::Site at = {})
{
    ascdiff::call(at, "Select", dst, bits, src0, nullptr, SELMODE::VSEL_TENSOR_SCALAR_MODE, nullptr, repeatTime,
                  strides);
}

}  // namespace AscendC
