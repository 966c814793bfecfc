// Copies between global memory and the Unified Buffer that need not be whole blocks.
#pragma once

#include "data_copy.h"

namespace AscendC {

ASCDIFF_ENUM(PaddingMode, Normal, Compact)

struct DataCopyExtParams {
    constexpr DataCopyExtParams() : DataCopyExtParams(1, 0, 0, 0, 0) {}
    constexpr DataCopyExtParams(ascdiff::Int count, ascdiff::Int length, ascdiff::Int srcGap, ascdiff::Int dstGap,
                                ascdiff::Int reserved)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap), rsv(reserved) {}
    ASCDIFF_FIELDS("DataCopyExtParams", blockCount, blockLen, srcStride, dstStride, rsv)

    ascdiff::Field<uint16_t> blockCount;
    ascdiff::Field<uint32_t> blockLen;
    ascdiff::Field<std::conditional_t<__NPU_ARCH__ == 3510, int64_t, uint32_t>> srcStride, dstStride;
    ascdiff::Field<uint32_t> rsv;
};

template <typename T> struct DataCopyPadExtParams {
    constexpr DataCopyPadExtParams() : DataCopyPadExtParams(false, 0, 0, T()) {}
    constexpr DataCopyPadExtParams(bool pads, ascdiff::Int left, ascdiff::Int right, T value)
        : isPad(pads), leftPadding(left), rightPadding(right), paddingValue(value) {}
    ASCDIFF_FIELDS("DataCopyPadExtParams", isPad, leftPadding, rightPadding, paddingValue)

    bool isPad;
    ascdiff::Field<uint8_t> leftPadding, rightPadding;
    T paddingValue;
};

// Its padding value is the bits of an element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;

    template <typename T> DataCopyPadExtParams<T> As() const
    {
        DataCopyPadExtParams<T> typed(isPad, leftPadding.wide, rightPadding.wide, T());
        __builtin_memcpy(&typed.paddingValue, &paddingValue, sizeof(T));
        return typed;
    }
};

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<ascdiff::Same<T>>& pad, ascdiff::Site at = {})
{
    if constexpr (mode == PaddingMode::Normal) ascdiff::call(at, "DataCopyPad", dst, src, params, pad);
    else ascdiff::call(at, "DataCopyPad", dst, src, params, pad, mode);
}

template <typename T, PaddingMode mode = PaddingMode::Normal>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& pad, ascdiff::Site at = {})
{
    if constexpr (mode == PaddingMode::Normal) ascdiff::call(at, "DataCopyPad", dst, src, params, pad.As<T>());
    else ascdiff::call(at, "DataCopyPad", dst, src, params, pad.As<T>(), mode);
}

#define ASCDIFF_COPY_OUT(Params)                                                                         \
    template <typename T, PaddingMode mode = PaddingMode::Normal>                                        \
    void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params,        \
                     ascdiff::Site at = {})                                                              \
    {                                                                                                    \
        if constexpr (mode == PaddingMode::Normal) ascdiff::call(at, "DataCopyPad", dst, src, params);   \
        else ascdiff::call(at, "DataCopyPad", dst, src, params, nullptr, mode);                          \
    }
ASCDIFF_COPY_OUT(DataCopyExtParams)
ASCDIFF_COPY_OUT(DataCopyParams)
#undef ASCDIFF_COPY_OUT

template <typename T, TPosition = TPosition::MAX> void SetPadValue(T value, ascdiff::Site at = {})
{
    ascdiff::call(at, "SetPadValue", ascdiff::dtype<T>, value);
}

}  // namespace AscendC
