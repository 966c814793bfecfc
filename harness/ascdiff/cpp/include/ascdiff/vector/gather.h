// Gathering elements by their offsets.
#pragma once

#include "../lanewise.h"

namespace AscendC {

template <typename T>
void Gather(ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Local<uint32_t> offsets, ascdiff::Int base,
            ascdiff::Int count, ascdiff::Site at = {})
{
    ascdiff::call(at, "Gather", dst, src, offsets, base, count);
}

template <typename T>
void Gather(ascdiff::Local<T> dst, ascdiff::Local<T> src, ascdiff::Local<uint32_t> offsets, ascdiff::Int base,
            ascdiff::Mask mask, ascdiff::Int repeatTime, ascdiff::Int dstRepStride, ascdiff::Site at = {})
{
    ascdiff::call(at, "Gather", dst, src, offsets, base, mask, repeatTime, dstRepStride);
}

}  // namespace AscendC
