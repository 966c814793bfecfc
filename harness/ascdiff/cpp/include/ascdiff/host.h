// Forwards a call of host code to ascdiff.execute, which finds its line by unwinding.
#pragma once

#include "forward.h"

namespace ascdiff {

template <typename... Arguments> ASCDIFF_UNCHECKED int64_t host(const char* name, Arguments... arguments)
{
    const uint64_t words[] = {uint64_t(arguments)..., 0};
    return call_host(name, words, sizeof...(arguments));
}

}  // namespace ascdiff
