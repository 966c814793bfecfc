// The macros that CANN's operator build gives a kernel, and a direct build does not.
#pragma once

#include <type_traits>

#include "kernel_operator.h"
// In a direct build DT_* and FORMAT_* are enumerators, which #if cannot see, and some have other
// numbers. The macros must come after kernel_operator.h, which declares the enumerators.
#include "type_macros.h"

namespace ascdiff_device {

// Holds raw bytes, because a tiling struct's constructor is host code.
template <typename T> struct __attribute__((may_alias)) Copy {
    __aicore__ inline explicit Copy(const __gm__ uint8_t* source)
    {
        for (uint32_t i = 0; i < sizeof(T); ++i) {
            bytes[i] = source[i];
        }
    }
    __aicore__ inline T& Get() { return *reinterpret_cast<T*>(bytes); }

    alignas(T) uint8_t bytes[sizeof(T)];
};

// Converts to the type of any parameter. What the entry takes by value is copied from global
// memory, as a tiling is, because the host's pass cannot see the kernel's types.
struct Argument {
    template <typename T> __aicore__ inline operator T*() const { return (T*)bytes; }

    template <typename T, typename = std::enable_if_t<!std::is_pointer<T>::value>>
    __aicore__ inline operator T() const
    {
        Copy<T> copy(bytes);
        return copy.Get();
    }

    GM_ADDR bytes;
};

}  // namespace ascdiff_device

#define ASCDIFF_DEVICE_COPY(variable, source, ...)                                              \
    ascdiff_device::Copy<__VA_ARGS__> ascdiff_copy_##variable((const __gm__ uint8_t*)(source)); \
    auto& variable = ascdiff_copy_##variable.Get();

#undef GET_TILING_DATA
#undef GET_TILING_DATA_WITH_STRUCT
#undef GET_TILING_DATA_MEMBER
#undef GET_TILING_DATA_PTR_WITH_STRUCT
#undef COPY_TILING_WITH_STRUCT
#undef COPY_TILING_WITH_ARRAY
#undef __tiling_data_ptr__

#define GET_TILING_DATA(variable, tiling) ASCDIFF_DEVICE_COPY(variable, tiling, ASCDIFF_DEFAULT_TILING)
#define GET_TILING_DATA_WITH_STRUCT(Struct, variable, tiling) ASCDIFF_DEVICE_COPY(variable, tiling, Struct)
#define GET_TILING_DATA_MEMBER(Struct, member, variable, tiling) \
    ASCDIFF_DEVICE_COPY(variable, &((const __gm__ Struct*)(tiling))->member, decltype(((Struct*)0)->member))
#define __tiling_data_ptr__ __gm__ const
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, pointer, tiling) \
    __tiling_data_ptr__ Struct* pointer = (__tiling_data_ptr__ Struct*)(tiling);
#define COPY_TILING_WITH_STRUCT(Struct, source, pointer) \
    ASCDIFF_DEVICE_COPY(ascdiff_##pointer, source, Struct) const Struct* pointer = &ascdiff_##pointer;
#define COPY_TILING_WITH_ARRAY(Element, count, source, pointer)    \
    ASCDIFF_DEVICE_COPY(ascdiff_##pointer, source, Element[count]) \
    const Element(*pointer)[count] = &ascdiff_##pointer;

// ascdiff has already read these. The generated kernel states its own type and default struct.
#undef REGISTER_TILING_DEFAULT
#undef REGISTER_TILING_FOR_TILINGKEY
#undef REGISTER_NONE_TILING
#undef KERNEL_TASK_TYPE_DEFAULT
#undef KERNEL_TASK_TYPE

#define REGISTER_TILING_DEFAULT(...)
#define REGISTER_TILING_FOR_TILINGKEY(...)
#define REGISTER_NONE_TILING
#define KERNEL_TASK_TYPE_DEFAULT(...)
#define KERNEL_TASK_TYPE(...)
