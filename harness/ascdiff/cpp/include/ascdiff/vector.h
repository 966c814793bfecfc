// The vector mask, the strides of the repeat forms, and the calls that move or convert elements.
#pragma once

#include "tensors.h"

namespace AscendC {

ASCDIFF_ENUM(MaskMode, NORMAL, COUNTER)
ASCDIFF_ENUM(RoundMode, UNKNOWN = -1, CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC,
             CAST_ODD, CAST_HYBRID)

struct CopyRepeatParams {
    constexpr CopyRepeatParams() : CopyRepeatParams(0, 0, 8, 8) {}
    constexpr CopyRepeatParams(ascdiff::Int dstBlock, ascdiff::Int srcBlock, ascdiff::Int dstRepeat,
                               ascdiff::Int srcRepeat)
        : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}
    ASCDIFF_FIELDS("CopyRepeatParams", dstStride, srcStride, dstRepeatSize, srcRepeatSize)

    ascdiff::Field<uint16_t> dstStride, srcStride, dstRepeatSize, srcRepeatSize;
};

struct UnaryRepeatParams {
    constexpr UnaryRepeatParams() : UnaryRepeatParams(1, 1, 8, 8) {}
    constexpr UnaryRepeatParams(ascdiff::Int dstBlock, ascdiff::Int srcBlock, ascdiff::Int dstRepeat,
                                ascdiff::Int srcRepeat)
        : dstBlkStride(dstBlock), srcBlkStride(srcBlock), dstRepStride(dstRepeat), srcRepStride(srcRepeat) {}
    ASCDIFF_FIELDS("UnaryRepeatParams", dstBlkStride, srcBlkStride, dstRepStride, srcRepStride)

    ascdiff::Field<uint16_t> dstBlkStride, srcBlkStride;
    ascdiff::Field<uint8_t> dstRepStride, srcRepStride;
};

struct BinaryRepeatParams {
    constexpr BinaryRepeatParams() : BinaryRepeatParams(1, 1, 1, 8, 8, 8) {}
    constexpr BinaryRepeatParams(ascdiff::Int dstBlock, ascdiff::Int src0Block, ascdiff::Int src1Block,
                                 ascdiff::Int dstRepeat, ascdiff::Int src0Repeat, ascdiff::Int src1Repeat)
        : dstBlkStride(dstBlock), src0BlkStride(src0Block), src1BlkStride(src1Block),
          dstRepStride(dstRepeat), src0RepStride(src0Repeat), src1RepStride(src1Repeat) {}
    ASCDIFF_FIELDS("BinaryRepeatParams", dstBlkStride, src0BlkStride, src1BlkStride, dstRepStride,
                   src0RepStride, src1RepStride)

    ascdiff::Field<uint8_t> dstBlkStride, src0BlkStride, src1BlkStride, dstRepStride, src0RepStride, src1RepStride;
};

struct BrcbRepeatParams {
    constexpr BrcbRepeatParams() : BrcbRepeatParams(1, 8) {}
    constexpr BrcbRepeatParams(ascdiff::Int dstBlock, ascdiff::Int dstRepeat)
        : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}
    ASCDIFF_FIELDS("BrcbRepeatParams", dstBlkStride, dstRepStride)

    ascdiff::Field<uint16_t> dstBlkStride, dstRepStride;
};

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

inline void SetMaskCount(ascdiff::Site at = {}) { ascdiff::call(at, "SetMaskCount"); }
inline void SetMaskNorm(ascdiff::Site at = {}) { ascdiff::call(at, "SetMaskNorm"); }
inline void ResetMask(ascdiff::Site at = {}) { ascdiff::call(at, "ResetMask"); }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(ascdiff::Int length, ascdiff::Site at = {})
{
    ascdiff::call(at, "SetVectorMask", ascdiff::dtype<T>, mode, length);
}

// The words are bit patterns, for which -1 is a common spelling.
template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, ascdiff::Site at = {})
{
    ascdiff::call(at, "SetVectorMask", ascdiff::dtype<T>, mode, high, low);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascdiff::Mask mask, ascdiff::Int repeatTime,
          const CopyRepeatParams& params, ascdiff::Site at = {})
{
    ascdiff::call(at, "Copy", dst, src, mask.when(isSetMask), repeatTime, params);
}

template <typename T>
void Duplicate(const LocalTensor<T>& dst, ascdiff::Same<T> scalar, ascdiff::Int count, ascdiff::Site at = {})
{
    ascdiff::call(at, "Duplicate", dst, scalar, count);
}

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, ascdiff::Same<T> scalar, ascdiff::Mask mask, ascdiff::Int repeatTime,
               ascdiff::Int blockStride, ascdiff::Int repeatStride, ascdiff::Site at = {})
{
    ascdiff::call(at, "Duplicate", dst, scalar, mask.when(isSetMask), repeatTime, blockStride, repeatStride);
}

template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, ascdiff::Int count,
          ascdiff::Site at = {})
{
    ascdiff::call(at, "Cast", dst, src, mode, count);
}

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, ascdiff::Mask mask,
          ascdiff::Int repeatTime, const UnaryRepeatParams& params, ascdiff::Site at = {})
{
    ascdiff::call(at, "Cast", dst, src, mode, mask.when(isSetMask), repeatTime, params);
}

template <typename T>
void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascdiff::Int repeatTime,
          const BrcbRepeatParams& params, ascdiff::Site at = {})
{
    ascdiff::call(at, "Brcb", dst, src, repeatTime, params);
}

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

inline void SetDeqScale(half scale, ascdiff::Site at = {}) { ascdiff::call(at, "SetDeqScale", scale); }

#if __NPU_ARCH__ == 3510
template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascdiff::Int count, ascdiff::Site at = {})
{
    ascdiff::call(at, "Copy", dst, src, count);
}
#endif

}  // namespace AscendC
