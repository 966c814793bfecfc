// Calls that work lane by lane. Each has a count form, and a form with a mask, repeats and strides.
#pragma once

#include "../control.h"
#include "../vector.h"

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

#if __NPU_ARCH__ == 3510
#define ASCDIFF_SCALAR_EITHER_SIDE(Name)                                                                  \
    ASCDIFF_WITH_SCALAR(Name)                                                                             \
    ASCDIFF_WITH_SCALAR_AS(Name, (ascdiff::Local<T> dst, ascdiff::Same<T> scalar, ascdiff::Local<T> src), \
                           (dst, scalar, src))
#define ASCDIFF_TUNABLE(Form, Name, DEFAULT)                    \
    struct Name##Config { Name##Algo algo = Name##Algo::INTRINSIC; }; \
    inline constexpr Name##Config DEFAULT{};                    \
    Form##_WITH(Name, (, const Name##Config& config = DEFAULT), (, config.algo))
#else
#define ASCDIFF_SCALAR_EITHER_SIDE ASCDIFF_WITH_SCALAR
#define ASCDIFF_TUNABLE(Form, Name, DEFAULT) Form(Name)
#endif

namespace AscendC {

ASCDIFF_BINARY(Add) ASCDIFF_BINARY(Sub) ASCDIFF_BINARY(Mul) ASCDIFF_BINARY(Max) ASCDIFF_BINARY(Min)
ASCDIFF_BINARY(AddRelu) ASCDIFF_BINARY(SubRelu) ASCDIFF_BINARY(And) ASCDIFF_BINARY(Or)
ASCDIFF_BINARY(FusedMulAdd) ASCDIFF_BINARY(MulAddRelu) ASCDIFF_BINARY(FusedMulAddRelu)
ASCDIFF_UNARY(Abs) ASCDIFF_UNARY(Relu) ASCDIFF_UNARY(Not)
ASCDIFF_SCALAR_EITHER_SIDE(Adds) ASCDIFF_SCALAR_EITHER_SIDE(Muls)
ASCDIFF_SCALAR_EITHER_SIDE(Maxs) ASCDIFF_SCALAR_EITHER_SIDE(Mins)
ASCDIFF_WITH_SCALAR(LeakyRelu) ASCDIFF_WITH_SCALAR(ShiftLeft) ASCDIFF_WITH_SCALAR(ShiftRight)

ASCDIFF_TUNABLE(ASCDIFF_BINARY, Div, DEFAULT_DIV_CONFIG)
ASCDIFF_TUNABLE(ASCDIFF_UNARY, Exp, DEFAULT_EXP_CONFIG)
ASCDIFF_TUNABLE(ASCDIFF_UNARY, Ln, DEFAULT_LN_CONFIG)
ASCDIFF_TUNABLE(ASCDIFF_UNARY, Sqrt, DEFAULT_SQRT_CONFIG)
ASCDIFF_TUNABLE(ASCDIFF_UNARY, Rsqrt, DEFAULT_RSQRT_CONFIG)
ASCDIFF_TUNABLE(ASCDIFF_UNARY, Reciprocal, DEFAULT_RECIPROCAL_CONFIG)

#if __NPU_ARCH__ == 3510
ASCDIFF_UNARY(Neg) ASCDIFF_SCALAR_EITHER_SIDE(Subs) ASCDIFF_SCALAR_EITHER_SIDE(Divs)
#endif

ASCDIFF_BOTH_FORMS(Axpy, (typename T, typename U), (), UnaryRepeatParams,
                   (ascdiff::Local<T> dst, ascdiff::Local<U> src, ascdiff::Same<U> scalar), (dst, src, scalar), ())
ASCDIFF_BOTH_FORMS(MulAddDst, (typename T, typename U), (), BinaryRepeatParams,
                   (ascdiff::Local<T> dst, ascdiff::Local<U> src0, ascdiff::Local<U> src1), (dst, src0, src1), ())

template <typename T, bool isSetMask = true>
void ShiftRight(ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Same<T> scalar, ascdiff::Mask mask,
                ascdiff::Int repeatTime, const UnaryRepeatParams& strides, bool roundEn, ascdiff::Site at = {})
{
    ascdiff::call(at, "ShiftRight", dst, src, scalar, mask.when(isSetMask), repeatTime, strides, roundEn);
}

}  // namespace AscendC
