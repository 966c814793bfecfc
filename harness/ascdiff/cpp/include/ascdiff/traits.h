// Compile-time tests on types.
#pragma once

#include <type_traits>

namespace AscendC {

template <typename T, typename U> struct IsSameType : std::is_same<T, U> {};
template <bool condition, typename T, typename U> struct Conditional : std::conditional<condition, T, U> {};
template <typename T> using PrimT = T;

template <typename T, typename... Supported> constexpr bool SupportType()
{
    return (std::is_same_v<T, Supported> || ...);
}

template <typename T, int... sizes> constexpr bool SupportBytes() { return ((sizeof(T) == sizes) || ...); }

namespace Std {
using std::bool_constant, std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::false_type, std::integral_constant, std::true_type;
using std::is_base_of, std::is_base_of_v, std::is_convertible, std::is_convertible_v;
using std::is_integral, std::is_integral_v, std::is_same, std::is_same_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;

template <typename> inline constexpr bool always_false_v = false;
template <typename T, typename U> constexpr auto min(const T a, const U b) { return a < b ? a : b; }
template <typename T, typename U> constexpr auto max(const T a, const U b) { return a > b ? a : b; }
}  // namespace Std

}  // namespace AscendC
