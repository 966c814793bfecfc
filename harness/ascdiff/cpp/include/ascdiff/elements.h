// Element types, with the two 16-bit floats in software: not every host compiler has them.
#pragma once

#include "forward.h"
#include "half_bits.h"

namespace ascdiff {

template <int FractionBits> struct Float16 {
    Float16() = default;
    constexpr Float16(double number) : bits(round_to_16_bits(number, FractionBits)) {}
    constexpr operator float() const
    {
        return FractionBits == 7 ? __builtin_bit_cast(float, uint32_t(bits) << 16) : widen_half(bits);
    }
    constexpr Float16 operator-() const { Float16 negated = *this; negated.bits ^= 0x8000; return negated; }
    void Forward() const { emit(kFloat, FractionBits == 7 ? "bfloat16" : "float16", bits); }

    uint16_t bits;
};

#define ASCDIFF_ARITHMETIC(op)                                                                       \
    template <int N> constexpr Float16<N> operator op(Float16<N> a, Float16<N> b)                    \
    { return float(a) op float(b); }                                                                 \
    template <int N, typename T> constexpr Float16<N>& operator op##=(Float16<N>& a, const T& b)     \
    { return a = a op b; }
ASCDIFF_ARITHMETIC(+) ASCDIFF_ARITHMETIC(-) ASCDIFF_ARITHMETIC(*) ASCDIFF_ARITHMETIC(/)
#undef ASCDIFF_ARITHMETIC

}  // namespace ascdiff

using half = ascdiff::Float16<10>;
using bfloat16_t = ascdiff::Float16<7>;
using float16_t = half;
using float32_t = float;
// The device compiler's own name for it, which some host compilers also have.
#define __bf16 bfloat16_t

namespace AscendC {
// Two to a byte in a tensor.
struct int4b_t { int8_t storage; };
}  // namespace AscendC

#define ASCDIFF_DTYPE(Type, name) template <> inline constexpr const char* ascdiff::kDTypeName<Type> = name;
ASCDIFF_DTYPE(bool, "bool")
ASCDIFF_DTYPE(int8_t, "int8") ASCDIFF_DTYPE(uint8_t, "uint8")
ASCDIFF_DTYPE(int16_t, "int16") ASCDIFF_DTYPE(uint16_t, "uint16")
ASCDIFF_DTYPE(int32_t, "int32") ASCDIFF_DTYPE(uint32_t, "uint32")
ASCDIFF_DTYPE(long, "int64") ASCDIFF_DTYPE(unsigned long, "uint64")
ASCDIFF_DTYPE(long long, "int64") ASCDIFF_DTYPE(unsigned long long, "uint64")
ASCDIFF_DTYPE(half, "float16") ASCDIFF_DTYPE(bfloat16_t, "bfloat16")
ASCDIFF_DTYPE(float, "float32") ASCDIFF_DTYPE(double, "float64")
ASCDIFF_DTYPE(AscendC::int4b_t, "int4")

// Shared headers test for these types far more often than kernels use them. A call that is given
// one ends the run as not emulated.
#define ASCDIFF_OPAQUE(Name, Storage) struct Name { Storage storage; }; ASCDIFF_DTYPE(Name, #Name)
ASCDIFF_OPAQUE(fp8_e5m2_t, uint8_t) ASCDIFF_OPAQUE(fp8_e4m3fn_t, uint8_t)
ASCDIFF_OPAQUE(fp8_e8m0_t, uint8_t) ASCDIFF_OPAQUE(hifloat8_t, uint8_t)
ASCDIFF_OPAQUE(fp4x2_e2m1_t, uint8_t) ASCDIFF_OPAQUE(fp4x2_e1m2_t, uint8_t)
ASCDIFF_OPAQUE(int4x2_t, uint8_t)
#if __NPU_ARCH__ == 3510
ASCDIFF_OPAQUE(complex32, uint32_t) ASCDIFF_OPAQUE(complex64, uint64_t)
namespace AscendC { using ::complex32, ::complex64; }
#endif
#undef ASCDIFF_OPAQUE
#undef ASCDIFF_DTYPE

namespace AscendC {
using ::fp4x2_e1m2_t, ::fp4x2_e2m1_t, ::fp8_e4m3fn_t, ::fp8_e5m2_t, ::fp8_e8m0_t;
}  // namespace AscendC
