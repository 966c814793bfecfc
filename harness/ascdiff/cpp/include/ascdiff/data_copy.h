// Copies of whole blocks, between global memory and the Unified Buffer or within it.
#pragma once

#include "tensors.h"

namespace AscendC {

struct DataCopyParams {
    constexpr DataCopyParams() : DataCopyParams(1, 0, 0, 0) {}
    constexpr DataCopyParams(ascdiff::Int count, ascdiff::Int length, ascdiff::Int srcGap, ascdiff::Int dstGap)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap) {}
    ASCDIFF_FIELDS("DataCopyParams", blockCount, blockLen, srcStride, dstStride)

    ascdiff::Field<uint16_t> blockCount, blockLen;
    union { ascdiff::Field<uint16_t> srcStride, srcGap; };
    union { ascdiff::Field<uint16_t> dstStride, dstGap; };
};

#define ASCDIFF_DATA_COPY(Dst, Src)                                                                      \
    template <typename T>                                                                                \
    void DataCopy(const Dst<T>& dst, const Src<T>& src, ascdiff::Int count, ascdiff::Site at = {})       \
    { ascdiff::call(at, "DataCopy", dst, src, count); }                                                  \
    template <typename T>                                                                                \
    void DataCopy(const Dst<T>& dst, const Src<T>& src, const DataCopyParams& params, ascdiff::Site at = {}) \
    { ascdiff::call(at, "DataCopy", dst, src, params); }
ASCDIFF_DATA_COPY(LocalTensor, GlobalTensor)
ASCDIFF_DATA_COPY(GlobalTensor, LocalTensor)
ASCDIFF_DATA_COPY(LocalTensor, LocalTensor)
#undef ASCDIFF_DATA_COPY

}  // namespace AscendC
