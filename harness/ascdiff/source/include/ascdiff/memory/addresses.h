// Lets a kernel pass a call as a function pointer, whose type has no room for the caller's line.
//
// Only a pointer's type can supply `Result`, so a direct call never chooses one of these.
#pragma once

#include "arithmetic.h"
#include "functions.h"

#define ASCDIFF_ADDRESSABLE(Name)                                                             \
    template <typename..., typename Result = int, typename... Parameters,                     \
              std::enable_if_t<std::is_void_v<Result>, bool> = true>                          \
    Result Name(Parameters... arguments)                                                      \
    {                                                                                         \
        Name(arguments..., ascdiff::Site::on_the_stack());                                    \
    }
#define ASCDIFF_FOUR(a, b, c, d) \
    ASCDIFF_ADDRESSABLE(a) ASCDIFF_ADDRESSABLE(b) ASCDIFF_ADDRESSABLE(c) ASCDIFF_ADDRESSABLE(d)

namespace AscendC {

ASCDIFF_FOUR(Add, Sub, Mul, Div) ASCDIFF_FOUR(Max, Min, And, Or) ASCDIFF_FOUR(Adds, Muls, Maxs, Mins)
ASCDIFF_FOUR(Abs, Relu, LeakyRelu, Not) ASCDIFF_FOUR(Exp, Ln, Sqrt, Rsqrt)
ASCDIFF_FOUR(Reciprocal, Axpy, MulAddDst, FusedMulAdd) ASCDIFF_FOUR(AddRelu, SubRelu, ShiftLeft, ShiftRight)
ASCDIFF_FOUR(Sin, Cos, Tan, Power) ASCDIFF_FOUR(Asin, Acos, Atan, Sign) ASCDIFF_FOUR(Sinh, Cosh, Tanh, Sigmoid)
ASCDIFF_FOUR(Asinh, Acosh, Atanh, Xor) ASCDIFF_FOUR(Log, Log2, Log10, Frac) ASCDIFF_FOUR(Erf, Erfc, Gelu, Silu)
ASCDIFF_FOUR(Floor, Ceil, Trunc, Round)

}  // namespace AscendC

#undef ASCDIFF_FOUR
#undef ASCDIFF_ADDRESSABLE
