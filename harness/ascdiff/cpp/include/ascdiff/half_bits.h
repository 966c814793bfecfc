// Conversions to and from the bits of a 16-bit float.
#pragma once

#include "forward.h"

namespace ascdiff {

ASCDIFF_UNCHECKED constexpr uint16_t round_to_16_bits(double number, int fraction_bits)
{
    const uint64_t wide = __builtin_bit_cast(uint64_t, number);
    const uint16_t sign = wide >> 48 & 0x8000;
    const uint16_t infinity = 0x7fff >> fraction_bits << fraction_bits;
    const uint64_t fraction = wide & ((1ULL << 52) - 1);
    int dropped = 52 - fraction_bits;
    if (number != number) return sign | infinity | 1 << (fraction_bits - 1) | fraction >> dropped;

    int exponent = int(wide >> 52 & 0x7ff) - 1023 + (infinity >> (fraction_bits + 1));
    if (exponent < 1) {
        dropped += 1 - exponent;
        exponent = 1;
    }
    if (dropped > 53) return sign;
    const uint64_t significand = fraction | 1ULL << 52;
    const uint64_t just_under_half = (1ULL << (dropped - 1)) - 1;
    const uint64_t rounded = (significand + just_under_half + (significand >> dropped & 1)) >> dropped;
    // The leading bit of the significand, and any carry, add to the exponent.
    const uint64_t magnitude = (uint64_t(exponent - 1) << fraction_bits) + rounded;
    return sign | (magnitude < infinity ? magnitude : infinity);
}

ASCDIFF_UNCHECKED constexpr float widen_half(uint32_t bits)
{
    const uint32_t sign = (bits & 0x8000) << 16, shifted = (bits & 0x7fff) << 13;
    if ((bits & 0x7c00) == 0x7c00) return __builtin_bit_cast(float, sign | shifted | 0x7f800000);
    return __builtin_bit_cast(float, sign | shifted) * 0x1p112f;
}

}  // namespace ascdiff
