// Comparing lanes into bits, and selecting by them.
#pragma once

#include "../modes.h"
#include "arithmetic.h"

namespace AscendC {

ASCDIFF_ENUM(SELMODE, VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE)

#define ASCDIFF_COMPARE(Name, Strides, Left, Right)                   \
    ASCDIFF_BOTH_FORMS(Name, (typename T, typename U), (), Strides,   \
                       (ascdiff::Local<U> dst, Left src0, Right src1, CMPMODE mode), (dst, src0, src1, mode), ())
ASCDIFF_COMPARE(Compare, BinaryRepeatParams, ascdiff::Local<T>, ascdiff::Local<T>)
ASCDIFF_COMPARE(Compares, UnaryRepeatParams, ascdiff::Local<T>, ascdiff::Same<T>)
ASCDIFF_COMPARE(CompareScalar, UnaryRepeatParams, ascdiff::Local<T>, ascdiff::Same<T>)

template <typename T, bool isSetMask = true>
void Compare(ascdiff::Local<T> src0, ascdiff::Local<T> src1, CMPMODE mode, ascdiff::Mask mask,
             const BinaryRepeatParams& strides, ascdiff::Site at = {})
{
    ascdiff::call(at, "Compare", nullptr, src0, src1, mode, mask.when(isSetMask), 1, strides);
}

template <typename T> void SetCmpMask(ascdiff::Local<T> src, ascdiff::Site at = {})
{
    ascdiff::call(at, "SetCmpMask", src);
}

template <typename T> void GetCmpMask(ascdiff::Local<T> dst, ascdiff::Site at = {})
{
    ascdiff::call(at, "GetCmpMask", dst);
}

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
ASCDIFF_COMPARE(Compares, UnaryRepeatParams, ascdiff::Same<T>, ascdiff::Local<T>)
ASCDIFF_COMPARE(CompareScalar, UnaryRepeatParams, ascdiff::Same<T>, ascdiff::Local<T>)
ASCDIFF_SELECT(ascdiff::Same<T>, ascdiff::Local<T>)

// The 950 deduces the types even where the kernel names another, as in CompareScalar<uint8_t>(bits, floats, ...).
#define ASCDIFF_COMPARE_DEDUCED(Name)                                                                          \
    ASCDIFF_BOTH_FORMS(Name, (typename Named, typename T, typename U),                                         \
                       (, std::enable_if_t<!std::is_same_v<Named, T>, int> = 0), UnaryRepeatParams,            \
                       (ascdiff::Local<U> dst, ascdiff::Local<T> src0, ascdiff::Same<T> src1, CMPMODE mode),   \
                       (dst, src0, src1, mode), ())
ASCDIFF_COMPARE_DEDUCED(Compares)
ASCDIFF_COMPARE_DEDUCED(CompareScalar)
#undef ASCDIFF_COMPARE_DEDUCED
#endif
#undef ASCDIFF_COMPARE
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
