// `dst = a + b` and the other operators, on whole tensors. An operator cannot take the caller's line.
#pragma once

#include "arithmetic.h"
#include "compare.h"
#include "logic.h"

#define ASCDIFF_OPERATOR(op, ...)                                                    \
    template <typename T> auto operator op(ascdiff::Local<T> a, ascdiff::Local<T> b) \
    {                                                                                \
        auto store = [a, b](const auto& dst) { __VA_ARGS__; };                       \
        return ascdiff::Expression<decltype(store)>{store};                          \
    }
#define ASCDIFF_COMPUTING(op, Name, count) ASCDIFF_OPERATOR(op, Name(dst, a, b, count, ascdiff::Site::on_the_stack()))
#define ASCDIFF_COMPARING(op, mode) \
    ASCDIFF_OPERATOR(op, Compare(dst, a, b, CMPMODE::mode, a.GetSize(), ascdiff::Site::on_the_stack()))

namespace ascdiff {
// The 910B's And and Or count 16-bit units.
template <typename T> constexpr uint32_t kLogicUnits = sizeof(T) == 4 && !kHasRegisters ? 2 : 1;
}  // namespace ascdiff

namespace AscendC {

ASCDIFF_COMPUTING(+, Add, dst.GetSize()) ASCDIFF_COMPUTING(-, Sub, dst.GetSize())
ASCDIFF_COMPUTING(*, Mul, dst.GetSize()) ASCDIFF_COMPUTING(/, Div, dst.GetSize())
ASCDIFF_COMPUTING(&, And, dst.GetSize() * ascdiff::kLogicUnits<T>)
ASCDIFF_COMPUTING(|, Or, dst.GetSize() * ascdiff::kLogicUnits<T>)
ASCDIFF_COMPARING(<, LT) ASCDIFF_COMPARING(>, GT) ASCDIFF_COMPARING(==, EQ)
ASCDIFF_COMPARING(<=, LE) ASCDIFF_COMPARING(>=, GE) ASCDIFF_COMPARING(!=, NE)

}  // namespace AscendC

#undef ASCDIFF_OPERATOR
#undef ASCDIFF_COMPUTING
#undef ASCDIFF_COMPARING
