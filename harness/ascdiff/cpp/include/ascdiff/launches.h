// What ascdiff.cpp.launches makes of `add<T><<<blocks, 0, stream>>>(x, y)` in a whole program:
//
//     ascdiff::launcher("add", [&](auto tag) -> decltype(ascdiff::known(tag, add<T>)) { return ...; },
//                       [&](auto... given) { add<T>(given...); }, ascdiff::Grid(blocks, 0, stream))(x, y)
#pragma once

#include "host.h"

namespace ascdiff {

struct Grid {
    template <typename Unused = int>
    explicit Grid(uint32_t blocks, Unused = 0, void* stream = nullptr) : blocks(blocks), stream(stream) {}
    uint32_t blocks;
    void* stream;
};

// It matches only if the name stands for one function, whatever the arguments.
template <typename Tag, typename... Types> auto known(Tag, void (*kernel)(Types...)) { return kernel; }

// The vendor's older builds give the host a stub that takes any pointer, and programs rely on it.
template <typename T> struct AnyPointer {
    template <typename U> AnyPointer(U* pointer) : pointer((T*)pointer) {}
    template <typename Owner, typename = std::enable_if_t<std::is_class_v<std::remove_reference_t<Owner>>>>
    AnyPointer(Owner&& owner)
    {
        if constexpr (std::is_convertible_v<Owner&, T*>) pointer = owner;
        else pointer = (T*)static_cast<const void*>(owner);
    }
    AnyPointer(decltype(nullptr)) : pointer(nullptr) {}
    operator T*() const { return pointer; }
    T* pointer;
};
template <typename T> struct Passing { using Type = T; };
template <typename T> struct Passing<T*> { using Type = AnyPointer<T>; };

// Each core gets its own copy of the arguments, on its own stack.
template <typename Closure> ASCDIFF_UNCHECKED void enter_closure(const void* original)
{
    alignas(Closure) char copy[sizeof(Closure)];
    copy_unchecked(copy, original, sizeof(Closure));
    (*reinterpret_cast<Closure*>(copy))();
}

struct Launch {
    template <typename Call, typename... Types>
    ASCDIFF_UNCHECKED void start(const void* kernel, Call call, Types... arguments) const
    {
        (hide_host_addresses(&arguments, sizeof(arguments)), ...);
        auto closure = [call, arguments...] { call(arguments...); };
        host("launch", name, offset_in_program(kernel), grid.blocks, grid.stream, &enter_closure<decltype(closure)>, &closure);
    }
    const char* name;
    Grid grid;
};

// For a kernel whose parameters depend on its arguments: a template, or one of several overloads.
template <typename Call> struct DeducedLaunch : Launch {
    template <typename... Types> void operator()(Types... arguments) const { start(nullptr, call, arguments...); }
    Call call;
};

// Otherwise the host converts the arguments, as it does for a card.
template <typename Call, typename... Types> struct KnownLaunch : Launch {
    KnownLaunch(Launch launch, Call call, void (*kernel)(Types...)) : Launch(launch), call(call), kernel(kernel) {}
    void operator()(typename Passing<Types>::Type... arguments) const { start((void*)kernel, kernel, Types(arguments)...); }
    // The rest have defaults.
    template <typename... Given, typename = std::enable_if_t<sizeof...(Given) < sizeof...(Types)>>
    void operator()(Given... arguments) const { start((void*)kernel, call, arguments...); }
    Call call;
    void (*kernel)(Types...);
};

template <typename Find, typename Call> auto launcher(const char* name, Find find, Call call, Grid grid)
{
    if constexpr (std::is_invocable_v<Find, int>) return KnownLaunch(Launch{name, grid}, call, find(0));
    else return DeducedLaunch<Call>{{name, grid}, call};
}

}  // namespace ascdiff
