// Keeping the elements that a pattern selects.
#pragma once

#include "../tensors.h"

namespace AscendC {

struct GatherMaskParams {
    constexpr GatherMaskParams() : GatherMaskParams(1, 0, 8, 8) {}
    constexpr GatherMaskParams(ascdiff::Int src0Block, ascdiff::Int repeats, ascdiff::Int src0Repeat,
                               ascdiff::Int src1Repeat)
        : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat),
          src1RepeatStride(src1Repeat) {}
    ASCDIFF_FIELDS("GatherMaskParams", src0BlockStride, repeatTimes, src0RepeatStride, src1RepeatStride)

    ascdiff::Field<uint8_t> src0BlockStride;
    ascdiff::Field<uint16_t> repeatTimes, src0RepeatStride;
    ascdiff::Field<uint8_t> src1RepeatStride;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };

template <typename T, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascdiff::Int pattern, bool reduceMode,
                ascdiff::Int mask, const GatherMaskParams& params, uint64_t& kept, ascdiff::Site at = {})
{
    kept = ascdiff::ask<uint64_t>(at, "GatherMask", dst, src, pattern, reduceMode, mask, params);
}

template <typename T, typename U, GatherMaskMode = GatherMaskMode::VERSION_V2>
void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& pattern, bool reduceMode,
                ascdiff::Int mask, const GatherMaskParams& params, uint64_t& kept, ascdiff::Site at = {})
{
    kept = ascdiff::ask<uint64_t>(at, "GatherMask", dst, src, pattern, reduceMode, mask, params);
}

}  // namespace AscendC
