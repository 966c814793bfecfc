// Flushing the scalar pipe's data cache, and the accesses to global memory that bypass it.
#pragma once

#include "tensors.h"

namespace AscendC {

ASCDIFF_ENUM(CacheLine, SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE)
ASCDIFF_ENUM(DcciDst, CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC)

// Only the address matters, so T need not be an element type that the emulator has.
template <typename T, CacheLine extent, DcciDst target = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& tensor, ascdiff::Site at = {})
{
    ascdiff::call(at, "DataCacheCleanAndInvalid", tensor.template ReinterpretCast<uint8_t>(), extent, target);
}

template <typename T, CacheLine extent, DcciDst target>
void DataCacheCleanAndInvalid(const LocalTensor<T>& tensor, ascdiff::Site at = {})
{
    ascdiff::call(at, "DataCacheCleanAndInvalid", tensor, extent, target);
}

template <typename T> T ReadGmByPassDCache(T* address, ascdiff::Site at = {})
{
    return ascdiff::ask<T>(at, "ReadGmByPassDCache", uint64_t(address), ascdiff::dtype<T>);
}

template <typename T> void WriteGmByPassDCache(T* address, T value, ascdiff::Site at = {})
{
    ascdiff::call(at, "WriteGmByPassDCache", uint64_t(address), ascdiff::dtype<T>, value);
}

}  // namespace AscendC
