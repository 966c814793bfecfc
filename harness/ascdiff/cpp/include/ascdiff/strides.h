// The strides of the vector calls' repeat forms.
#pragma once

#include "forward.h"

namespace AscendC {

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

}  // namespace AscendC
