// The limits of each element type.
#pragma once

#include "lanewise.h"
#include "vector/moves.h"

namespace AscendC {

template <typename T> class NumericLimits {
    static constexpr bool kIsFloat = !std::is_integral_v<T>;
    static constexpr int kWidth = 8 * sizeof(T);
    static constexpr int kFraction = sizeof(T) == 4 ? 23 : std::is_same_v<T, half> ? 10 : 7;
    static constexpr uint64_t kSign = 1ULL << (kWidth - 1), kUnit = 1ULL << kFraction, kInfinity = kSign - kUnit;

    static constexpr T OfBits(uint64_t bits)
    {
        static_assert(kIsFloat, "only floating-point types have this value");
        return __builtin_bit_cast(T, std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>(bits));
    }

public:
    static constexpr T Max()
    {
        if constexpr (kIsFloat) return OfBits(kInfinity - 1);
        else return T(std::is_signed_v<T> ? kSign - 1 : ~0ULL);
    }
    static constexpr T Lowest()
    {
        if constexpr (kIsFloat) return -Max();
        else return T(std::is_signed_v<T> ? kSign : 0);
    }
    static constexpr T Min()
    {
        if constexpr (kIsFloat) return OfBits(kUnit);
        else return Lowest();
    }
    static constexpr T Infinity() { return OfBits(kInfinity); }
    static constexpr T NegativeInfinity() { return OfBits(kSign | kInfinity); }
    static constexpr T QuietNaN() { return OfBits(kInfinity | kUnit / 2); }
    static constexpr T SignalingNaN() { return OfBits(kInfinity | kUnit / 4); }
    static constexpr T DeNormMin() { return OfBits(1); }

#define ASCDIFF_FILL(Name)                                                                                  \
    static void Name(const LocalTensor<T>& dst, ascdiff::Int count, ascdiff::Site at = {})                  \
    { Duplicate(dst, Name(), count, at); }
    ASCDIFF_FILL(Max) ASCDIFF_FILL(Lowest) ASCDIFF_FILL(Min) ASCDIFF_FILL(Infinity)
    ASCDIFF_FILL(NegativeInfinity) ASCDIFF_FILL(QuietNaN) ASCDIFF_FILL(SignalingNaN) ASCDIFF_FILL(DeNormMin)
#undef ASCDIFF_FILL
};

}  // namespace AscendC
