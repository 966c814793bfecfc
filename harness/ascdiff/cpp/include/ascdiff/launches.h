// What ascdiff.cpp.launches makes of `add<T><<<blocks, 0, stream>>>(x, y)` in a whole program:
//
//     ascdiff::launcher("add", [=](auto tag) -> decltype(ascdiff::parameters_of(tag, add<T>)) { return {}; },
//                       [=](auto... given) { add<T>(given...); }, ascdiff::Grid(blocks, 0, stream))(x, y)
#pragma once

#include "host.h"

namespace ascdiff {

struct Grid {
    template <typename Unused = int>
    explicit Grid(uint32_t blocks, Unused = 0, void* stream = nullptr) : blocks(blocks), stream(stream) {}
    uint32_t blocks;
    void* stream;
};

template <typename... Types> struct Parameters {};
template <typename Tag, typename... Types> Parameters<Types...> parameters_of(Tag, void (*)(Types...));

// The vendor's older builds give the host a stub that takes any pointer, and programs rely on it.
template <typename T> struct AnyPointer {
    template <typename U> AnyPointer(U* pointer) : pointer((T*)pointer) {}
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

// For a kernel whose parameters depend on its arguments: a template, or one of several overloads.
template <typename Call, typename Known = void> struct Launcher {
    template <typename... Types> ASCDIFF_UNCHECKED void operator()(Types... arguments) const
    {
        (hide_host_addresses(&arguments, sizeof(arguments)), ...);
        auto closure = [call = call, arguments...] { call(arguments...); };
        host("launch", name, grid.blocks, grid.stream, &enter_closure<decltype(closure)>, &closure);
    }
    const char* name;
    Grid grid;
    Call call;
};

// Otherwise the host converts the arguments, as it does for a card.
template <typename Call, typename... Types> struct Launcher<Call, Parameters<Types...>> : Launcher<Call> {
    ASCDIFF_UNCHECKED void operator()(typename Passing<Types>::Type... arguments) const
    {
        Launcher<Call>::operator()(Types(arguments)...);
    }
    // The rest have defaults.
    template <typename... Given, typename = std::enable_if_t<sizeof...(Given) < sizeof...(Types)>>
    ASCDIFF_UNCHECKED void operator()(Given... arguments) const { Launcher<Call>::operator()(arguments...); }
};

template <typename Probe, typename Call> auto launcher(const char* name, Probe, Call call, Grid grid)
{
    if constexpr (std::is_invocable_v<Probe, int>) return Launcher<Call, std::invoke_result_t<Probe, int>>{{name, grid, call}};
    else return Launcher<Call>{name, grid, call};
}

}  // namespace ascdiff
