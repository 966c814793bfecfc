// Integer helpers that run on the scalar unit, and so touch nothing that a check watches.
#pragma once

#include <stdint.h>

namespace AscendC {

constexpr int32_t CeilDivision(int32_t value, int32_t divisor)
{
    return divisor == 0 ? 0 : int32_t((int64_t(value) + divisor - 1) / divisor);
}

template <int bit> int64_t GetBitCount(uint64_t word) { return __builtin_popcountll(bit ? word : ~word); }
template <int bit> int64_t ScalarGetCountOfValue(uint64_t word) { return GetBitCount<bit>(word); }

inline int64_t CountLeadingZero(uint64_t word) { return word ? __builtin_clzll(word) : 64; }
inline int64_t ScalarCountLeadingZero(uint64_t word) { return CountLeadingZero(word); }

// The lowest place that holds `bit`, or -1.
template <int bit> int64_t GetSFFValue(uint64_t word) { return __builtin_ffsll(bit ? word : ~word) - 1; }
template <int bit> int64_t ScalarGetSFFValue(uint64_t word) { return GetSFFValue<bit>(word); }

}  // namespace AscendC

// The device compiler's own names for them.
inline int64_t clz(uint64_t word) { return AscendC::CountLeadingZero(word); }
inline int64_t bcnt0(uint64_t word) { return AscendC::GetBitCount<0>(word); }
inline int64_t bcnt1(uint64_t word) { return AscendC::GetBitCount<1>(word); }
inline int64_t sff0(uint64_t word) { return AscendC::GetSFFValue<0>(word); }
inline int64_t sff1(uint64_t word) { return AscendC::GetSFFValue<1>(word); }
