// Follows the user's source in a kernel's library, and calls its entry with what the runtime holds.

namespace ascdiff {

template <typename Result, typename... Parameters> constexpr int count_parameters(Result (*)(Parameters...))
{
    static_assert((std::is_pointer_v<Parameters> && ...), "an entry takes only addresses, such as GM_ADDR");
    return sizeof...(Parameters);
}

template <typename Result, typename... Parameters>
ASCDIFF_UNCHECKED void enter(Result (*entry)(Parameters...), const uint64_t* addresses)
{
    // A braced list is evaluated in order, which a function's arguments are not.
    struct Call {
        Call(Result (*entry)(Parameters...), Parameters... arguments) { entry(arguments...); }
    };
    Call{entry, reinterpret_cast<Parameters>(*addresses++)...};
}

}  // namespace ascdiff

#pragma GCC visibility push(default)
extern "C" {
int ascdiff_parameter_count = ascdiff::count_parameters(&ASCDIFF_ENTRY);
void ascdiff_enter(const uint64_t* addresses) { ascdiff::enter(&ASCDIFF_ENTRY, addresses); }
}
#pragma GCC visibility pop
