// What CANN's operator build generates for reading tiling data, and a direct build lacks.
#pragma once

#include "kernel_operator.h"

namespace ascdiff_device {

// Raw storage, since a tiling struct's constructor is host code.
template <typename T> struct Tiling {
    __aicore__ inline explicit Tiling(const __gm__ uint8_t* source)
    {
        for (uint32_t i = 0; i < sizeof(T); ++i) {
            bytes[i] = source[i];
        }
    }
    __aicore__ inline T& Get() { return *reinterpret_cast<T*>(bytes); }

    alignas(T) uint8_t bytes[sizeof(T)];
} __attribute__((may_alias));

}  // namespace ascdiff_device

#undef GET_TILING_DATA_WITH_STRUCT
#define GET_TILING_DATA_WITH_STRUCT(Struct, name, address)                                   \
    ascdiff_device::Tiling<Struct> ascdiff_copy_of_##name((const __gm__ uint8_t*)(address)); \
    auto& name = ascdiff_copy_of_##name.Get();
