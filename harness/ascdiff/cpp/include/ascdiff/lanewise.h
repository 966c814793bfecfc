// Macros that declare a lane-wise call: its count form, and its form with a mask, repeats and strides.
#pragma once

#include "strides.h"
#include "tensors.h"

namespace ascdiff {
template <typename T> using Local = const AscendC::LocalTensor<T>&;
constexpr bool kHasRegisters = __NPU_ARCH__ == 3510;
}  // namespace ascdiff

#define ASCDIFF_LIST(...) __VA_ARGS__

// `Types` and `Options` are template parameters before and after isSetMask; `last` follows the extent.
#define ASCDIFF_REPEAT_FORM(Name, Types, Options, Strides, parameters, arguments, last)                     \
    template <ASCDIFF_LIST Types, bool isSetMask = true ASCDIFF_LIST Options>                               \
    void Name(ASCDIFF_LIST parameters, ascdiff::Mask mask, ascdiff::Int repeatTime, const Strides& strides, \
              ascdiff::Site at = {})                                                                        \
    {                                                                                                       \
        ascdiff::call(at, #Name, ASCDIFF_LIST arguments, mask.when(isSetMask), repeatTime,                  \
                      strides ASCDIFF_LIST last);                                                           \
    }
#define ASCDIFF_BOTH_FORMS(Name, Types, Options, Strides, parameters, arguments, last)  \
    template <ASCDIFF_LIST Types ASCDIFF_LIST Options>                                  \
    void Name(ASCDIFF_LIST parameters, ascdiff::Int count, ascdiff::Site at = {})       \
    {                                                                                   \
        ascdiff::call(at, #Name, ASCDIFF_LIST arguments, count ASCDIFF_LIST last);      \
    }                                                                                   \
    ASCDIFF_REPEAT_FORM(Name, Types, Options, Strides, parameters, arguments, last)

#define ASCDIFF_UNARY_WITH(Name, Options, last)                         \
    ASCDIFF_BOTH_FORMS(Name, (typename T), Options, UnaryRepeatParams,  \
                       (ascdiff::Local<T> dst, ascdiff::Local<T> src), (dst, src), last)
#define ASCDIFF_BINARY_WITH(Name, Options, last)                                                \
    ASCDIFF_BOTH_FORMS(Name, (typename T), Options, BinaryRepeatParams,                         \
                       (ascdiff::Local<T> dst, ascdiff::Local<T> src0, ascdiff::Local<T> src1), \
                       (dst, src0, src1), last)
#define ASCDIFF_UNARY(Name) ASCDIFF_UNARY_WITH(Name, (), ())
#define ASCDIFF_BINARY(Name) ASCDIFF_BINARY_WITH(Name, (), ())

// On the 910B this count form can leave the mask to the kernel, and then ignores its count.
#define ASCDIFF_WITH_SCALAR_AS(Name, parameters, arguments)                                         \
    template <typename T, bool isSetMask = true>                                                    \
    void Name(ASCDIFF_LIST parameters, ascdiff::Int count, ascdiff::Site at = {})                   \
    {                                                                                               \
        if constexpr (isSetMask || ascdiff::kHasRegisters) {                                        \
            ascdiff::call(at, #Name, ASCDIFF_LIST arguments, count);                                \
        } else {                                                                                    \
            ascdiff::call(at, #Name, ASCDIFF_LIST arguments, nullptr, 1, UnaryRepeatParams());      \
        }                                                                                           \
    }                                                                                               \
    ASCDIFF_REPEAT_FORM(Name, (typename T), (), UnaryRepeatParams, parameters, arguments, ())
#define ASCDIFF_WITH_SCALAR(Name)                                                                         \
    ASCDIFF_WITH_SCALAR_AS(Name, (ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Same<T> scalar), \
                           (dst, src, scalar))
