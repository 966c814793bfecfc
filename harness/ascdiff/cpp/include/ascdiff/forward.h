// Forwards a call, with its caller's line, to the Python function that has its name.
//
// To declare a call, give it the vendor's parameters and a last one, `ascdiff::Site at = {}`:
//
//     template <typename T, bool isSetMask = true>
//     void Adds(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascdiff::Same<T> scalar,
//               ascdiff::Mask mask, ascdiff::Int repeatTime, const UnaryRepeatParams& params,
//               ascdiff::Site at = {})
//     {
//         ascdiff::call(at, "Adds", dst, src, scalar, mask.when(isSetMask), repeatTime, params);
//     }
//
// There are three ways to forward, and only the second makes the kernel wait for Python:
//
//     ascdiff::call(at, "Name", arguments...);
//     T value = ascdiff::ask<T>(at, "Name", arguments...);     a number, or a LocalTensor
//     ascdiff::assign({dst, carry}, at, "Name", arguments...); one to four Values, as registers are
//
//     C++ argument                        Python receives
//     Int, Field, any integer             int; declare parameters as Int, so that none is narrowed
//     bool                                bool
//     half, bfloat16_t, float, double     numpy scalar, bit for bit
//     enumeration (ASCDIFF_ENUM), "text"  str
//     dtype<T>                            numpy dtype
//     LocalTensor, GlobalTensor           the same
//     pointer                             its offset in the Unified Buffer
//     Mask                                int, (low, high) or None
//     Items{pointer, count}               tuple
//     struct with ASCDIFF_FIELDS          the NamedTuple that is registered under that name
//     Value                               what was last assigned to it, or None
//     nullptr                             None
#pragma once

#include <type_traits>

#include "records.h"

// Leaves plumbing out of the checks that are compiled into a kernel, which shortens build and run.
#if defined(__clang__)
#define ASCDIFF_UNCHECKED __attribute__((no_sanitize("kernel-address", "undefined", "coverage")))
#elif __has_attribute(no_sanitize_coverage)
#define ASCDIFF_UNCHECKED __attribute__((no_sanitize("kernel-address", "undefined"), no_sanitize_coverage))
#else
#define ASCDIFF_UNCHECKED __attribute__((no_sanitize("kernel-address", "undefined")))
#endif

#define ASCDIFF_ENUMERATORS(Name, ...)  \
    Name : int32_t { __VA_ARGS__ };     \
    constexpr const char* AscdiffEnumerators(Name) { return #__VA_ARGS__; }
#define ASCDIFF_ENUM(Name, ...) enum class ASCDIFF_ENUMERATORS(Name, __VA_ARGS__)

// Inside a parameter struct: its name in Python, then the fields in the order that Python has them.
#define ASCDIFF_FIELDS(name, ...) \
    void Forward() const { ascdiff::put_struct(name, __VA_ARGS__); }

// Our model of a library routine. It is left out of a build that has the library's own declaration
// of `Name`, for which ascdiff.cpp.routines defines ASCDIFF_REAL_Name as a comma.
#define ASCDIFF_MODEL(Name, ...) ASCDIFF_THIRD(ASCDIFF_REAL_##Name, ASCDIFF_DROPPED, ASCDIFF_KEPT, )(__VA_ARGS__)
#define ASCDIFF_THIRD(...) ASCDIFF_THIRD_OF(__VA_ARGS__)
#define ASCDIFF_THIRD_OF(first, second, third, ...) third
#define ASCDIFF_DROPPED(...)
#define ASCDIFF_KEPT(...) __VA_ARGS__

namespace ascdiff {

class Site {
    // Keeps a braced argument such as {0, 8} from being taken for a site.
    struct Implied { explicit Implied() = default; };

public:
    Site(Implied = Implied(), const char* file = __builtin_FILE(), int line = __builtin_LINE(),
         const char* function = __builtin_FUNCTION()) ASCDIFF_UNCHECKED;
    // For a call made through a pointer: the runtime finds its line by unwinding.
    static Site on_the_stack() { return Site(Implied(), nullptr); }

    const char* file;
    int line;
    const char* function;
};

inline Site::Site(Implied, const char* file, int line, const char* function)
    : file(file), line(line), function(function) {}

template <typename T> struct Identity { using Type = T; };
// T, for a parameter that takes no part in deducing it.
template <typename T> using Same = typename Identity<T>::Type;

template <typename T> struct Field;

// An integer as the caller computed it, before C++ would narrow it to the parameter's type.
struct Int {
    Int() = default;
    ASCDIFF_UNCHECKED constexpr Int(int number) : value(number), huge(false) {}
    ASCDIFF_UNCHECKED constexpr Int(unsigned number) : value(number), huge(false) {}
    ASCDIFF_UNCHECKED constexpr Int(long number) : value(number), huge(false) {}
    ASCDIFF_UNCHECKED constexpr Int(long long number) : value(number), huge(false) {}
    ASCDIFF_UNCHECKED constexpr Int(unsigned long number) : value(number), huge(number >> 63) {}
    constexpr Int(unsigned long long number) : value(number), huge(number >> 63) {}
    constexpr Int(double number) : value(number), huge(false) {}
    template <typename T> constexpr Int(const Field<T>& field) : Int(+field.narrow) {}

    ASCDIFF_UNCHECKED void Forward() const { emit(huge ? kUnsigned : kSigned, nullptr, value); }

    int64_t value;
    bool huge;
};

// An integer field of a parameter struct. It reads as a T, and forwards what was assigned to it.
template <typename T> struct Field {
    Field() = default;
    ASCDIFF_UNCHECKED constexpr explicit Field(Int number) : narrow(number.value), wide(number) {}
    constexpr Field& operator=(Int number) { return *this = Field(number); }
    constexpr operator T&() { return narrow; }
    constexpr operator const T&() const { return narrow; }
#define ASCDIFF_COMPOUND(op) \
    template <typename U> constexpr Field& operator op##=(const U& x) { return *this = narrow op x; }
    ASCDIFF_COMPOUND(+) ASCDIFF_COMPOUND(-) ASCDIFF_COMPOUND(*) ASCDIFF_COMPOUND(/)
    ASCDIFF_COMPOUND(%) ASCDIFF_COMPOUND(<<) ASCDIFF_COMPOUND(>>) ASCDIFF_COMPOUND(&)
    ASCDIFF_COMPOUND(|)
#undef ASCDIFF_COMPOUND

    // The two disagree once the kernel has written through a T&.
    ASCDIFF_UNCHECKED void Forward() const { (T(wide.value) == narrow ? wide : Int(+narrow)).Forward(); }

    T narrow;
    Int wide;
};

// The mask argument of a repeat form: a count of lanes, or two words of bits.
struct Mask {
    template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, Int>>>
    Mask(const T& lanes) : lanes(lanes) {}
    template <typename T, typename = std::enable_if_t<std::is_same_v<const T, const uint64_t>>>
    Mask(T* words) : words(words) {}

    Mask when(bool isSetMask) const { Mask copy = *this; copy.given = isSetMask; return copy; }
    void Forward() const;

    Int lanes = 0;
    const uint64_t* words = nullptr;
    bool given = true;
};

// Stands for something that a Python function returned. Python keeps it under this object's address.
struct Value {
    ASCDIFF_UNCHECKED Value() : written(false) {}
    Value(const Value& other) { *this = other; }
    Value& operator=(const Value& other)
    {
        if (other.written) {
            begin_record("", 0, "", "ascdiff::copy");
            other.Forward();
            emit(kResult, nullptr, int64_t(this));
            end_record();
        }
        written = other.written;
        return *this;
    }
    ASCDIFF_UNCHECKED void Forward() const { emit(written ? kValue : kNone, nullptr, written * int64_t(this)); }

    bool written;
};

struct Results {
    template <typename... Values> Results(Values&... values) : slots{&values...} {}
    Value* slots[4];
};

// numpy's name for an element type; elements.h gives them.
template <typename T> inline constexpr const char* kDTypeName = nullptr;

template <typename T> struct DType {
    static_assert(kDTypeName<std::remove_cv_t<T>> != nullptr, "this element type is not emulated");
    static constexpr ElementType kElement{kDTypeName<std::remove_cv_t<T>>, sizeof(T)};
    ASCDIFF_UNCHECKED void Forward() const { emit(kDType, kDTypeName<std::remove_cv_t<T>>, 0); }
};
template <typename T> inline constexpr DType<T> dtype{};

ASCDIFF_UNCHECKED inline int64_t ub_offset(uint64_t address) { return address - place().ub; }

template <typename T> ASCDIFF_UNCHECKED void put(const T& argument)
{
    if constexpr (std::is_class_v<T>) {
        argument.Forward();
    } else if constexpr (std::is_same_v<T, bool>) {
        emit(kBool, nullptr, argument);
    } else if constexpr (std::is_integral_v<T>) {
        Int(argument).Forward();
    } else if constexpr (std::is_floating_point_v<T>) {
        using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
        emit(kFloat, kDTypeName<T>, __builtin_bit_cast(Bits, argument));
    } else if constexpr (std::is_enum_v<T>) {
        emit(kEnumerator, AscdiffEnumerators(argument), int64_t(argument));
    } else if constexpr (std::is_null_pointer_v<T>) {
        emit(kNone, nullptr, 0);
    } else if constexpr (std::is_convertible_v<T, const char*>) {
        emit(kText, argument, 0);
    } else {
        static_assert(std::is_pointer_v<T>, "forward an array as ascdiff::Items{array, count}");
        emit(kSigned, nullptr, ub_offset(uint64_t(argument)));
    }
}

template <typename... Fields> ASCDIFF_UNCHECKED void put_struct(const char* name, const Fields&... fields)
{
    emit(kStruct, name, sizeof...(fields));
    (put(fields), ...);
}

template <typename T> struct Items {
    void Forward() const
    {
        emit(kTuple, nullptr, count);
        for (int i = 0; i < count; ++i) put(first[i]);
    }
    const T* first;
    int count;
};
template <typename T> Items(const T*, int) -> Items<T>;

inline void Mask::Forward() const
{
    if (!given) put(nullptr);
    else if (words) put(Items{words, 2});
    else put(lanes);
}

template <typename... Arguments>
ASCDIFF_UNCHECKED void call(const Site& at, const char* name, const Arguments&... arguments)
{
    begin_record(at.file, at.line, at.function, name);
    (put(arguments), ...);
    end_record();
}

template <typename T, typename... Arguments>
ASCDIFF_UNCHECKED T ask(const Site& at, const char* name, const Arguments&... arguments)
{
    begin_record(at.file, at.line, at.function, name);
    (put(arguments), ...);
    emit(kReply, kDTypeName<T> ? kDTypeName<T> : "LocalTensor", 0);
    if constexpr (kDTypeName<T> != nullptr) return *static_cast<const T*>(await_reply());
    else return T::FromReply(static_cast<const int64_t*>(await_reply()));
}

ASCDIFF_UNCHECKED inline void end_with(const Results& results)
{
    for (Value* slot : results.slots) {
        if (!slot) break;
        emit(kResult, nullptr, int64_t(slot));
        slot->written = true;
    }
    end_record();
}

template <typename... Arguments>
ASCDIFF_UNCHECKED void assign(Results results, const Site& at, const char* name,
                              const Arguments&... arguments)
{
    begin_record(at.file, at.line, at.function, name);
    (put(arguments), ...);
    end_with(results);
}

}  // namespace ascdiff
