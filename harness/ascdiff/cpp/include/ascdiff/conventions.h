// What the vendor's build generates round a kernel: the macros for tiling data, keys and task types.
#pragma once

#include "forward.h"

#define ASCDIFF_TEXT_OF(...) #__VA_ARGS__
#define ASCDIFF_TEXT(...) ASCDIFF_TEXT_OF(__VA_ARGS__)
#define ASCDIFF_JOINED(a, b) a##b
#define ASCDIFF_JOIN(a, b) ASCDIFF_JOINED(a, b)

// Leaves a fact in the preprocessed text, where ascdiff.cpp.program reads it.
#define ASCDIFF_FACT(kind, ...) static_assert(true, "ascdiff " #kind ": " ASCDIFF_TEXT(__VA_ARGS__));

namespace ascdiff {

// Only code that the tiling key leaves alive is compiled, so the debug information has this
// parameter for just the structs that the kernel reads. ascdiff.cpp.tiling packs by them.
template <typename T> ASCDIFF_UNCHECKED const T* tiling_as(const void* tiling, T* ascdiff_read_tiling = nullptr)
{
    return static_cast<const T*>(tiling);
}

// A local copy, made without running T's constructor.
template <typename T> struct Copied {
    explicit Copied(const void* from) { __builtin_memcpy(bytes, from, sizeof(T)); }
    T& get() { return *reinterpret_cast<T*>(bytes); }
    alignas(T) unsigned char bytes[sizeof(T)];
};

}  // namespace ascdiff

#define ASCDIFF_COPY(variable, from, ...)                     \
    ascdiff::Copied<__VA_ARGS__> ascdiff_copy_##variable(from); \
    auto& variable = ascdiff_copy_##variable.get();

// The build defines ASCDIFF_DEFAULT_TILING, once it has seen what is registered.
#define GET_TILING_DATA(variable, tiling) \
    ASCDIFF_COPY(variable, ascdiff::tiling_as<ASCDIFF_DEFAULT_TILING>(tiling), ASCDIFF_DEFAULT_TILING)
#define GET_TILING_DATA_WITH_STRUCT(Struct, variable, tiling) \
    ASCDIFF_COPY(variable, ascdiff::tiling_as<Struct>(tiling), Struct)
#define GET_TILING_DATA_MEMBER(Struct, member, variable, tiling) \
    ASCDIFF_COPY(variable, &ascdiff::tiling_as<Struct>(tiling)->member, decltype(((Struct*)0)->member))
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, pointer, tiling) const Struct* pointer = ascdiff::tiling_as<Struct>(tiling);
#define COPY_TILING_WITH_STRUCT(Struct, from, pointer) \
    ASCDIFF_COPY(ascdiff_##pointer, from, Struct) const Struct* pointer = &ascdiff_##pointer;
#define COPY_TILING_WITH_ARRAY(Element, count, from, pointer) \
    ASCDIFF_COPY(ascdiff_##pointer, from, Element[count]) const Element(*pointer)[count] = &ascdiff_##pointer;
#define __tiling_data_ptr__ const

// For a kernel that casts the tiling's address by itself.
#define ASCDIFF_REGISTER(...) \
    __attribute__((used)) static __VA_ARGS__* ASCDIFF_JOIN(ascdiff_registered_tiling, __COUNTER__) = nullptr;
#define REGISTER_TILING_DEFAULT(...) ASCDIFF_FACT(default, __VA_ARGS__) ASCDIFF_REGISTER(__VA_ARGS__)
#define REGISTER_TILING_FOR_TILINGKEY(condition, ...) \
    ASCDIFF_FACT(keyed, condition, __VA_ARGS__) ASCDIFF_REGISTER(__VA_ARGS__)
#define REGISTER_NONE_TILING

// A kernel may include the host's header. The build declares its structs, outside any namespace.
#define BEGIN_TILING_DATA_DEF(...)
#define TILING_DATA_FIELD_DEF(...)
#define TILING_DATA_FIELD_DEF_ARR(...)
#define TILING_DATA_FIELD_DEF_STRUCT(...)
#define END_TILING_DATA_DEF
#define REGISTER_TILING_DATA_CLASS(...)

// Each key has a build of its own, which defines TILING_KEY_VAR.
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define ASCDIFF_KEY_IN(a, b, c, d, e, f, g, h, ...)                                    \
    (TILING_KEY_IS(a) || TILING_KEY_IS(b) || TILING_KEY_IS(c) || TILING_KEY_IS(d) ||   \
     TILING_KEY_IS(e) || TILING_KEY_IS(f) || TILING_KEY_IS(g) || TILING_KEY_IS(h))
#define TILING_KEY_LIST(...) ASCDIFF_KEY_IN(__VA_ARGS__, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL, ~0ULL)

// The macros inside these two stay unexpanded, for ascdiff.cpp.template_keys to read.
#define ASCENDC_TPL_ARGS_DECL(operation, ...) ASCDIFF_FACT(parameters, __VA_ARGS__)
#define ASCENDC_TPL_SEL(...) ASCDIFF_FACT(selections, __VA_ARGS__)
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#define KERNEL_TASK_TYPE_DEFAULT(type) ASCDIFF_FACT(task, type)
#define KERNEL_TASK_TYPE(key, type) ASCDIFF_FACT(keyed_task, key, type)
#define __mix__(cube, vector) __attribute__((deprecated("ascdiff " "mix" ": " ASCDIFF_TEXT(cube, vector))))
#define __vector__ __attribute__((deprecated("ascdiff " "vector" ": " "")))
#define ENABLE_DETERMINISTIC()
