// What the loads and stores between registers and the Unified Buffer share. Each has an older name too.
#pragma once

#include "values.h"

namespace ascdiff {

template <typename T> ASCDIFF_UNCHECKED void advance(T*& address, int64_t bytes)
{
    address = reinterpret_cast<T*>(uint64_t(address) + bytes);
}

}  // namespace ascdiff

#define ASCDIFF_AT ascdiff::Site at = {}
#define ASCDIFF_STEP(bytes)                                                                                 \
    static_assert(post == PostLiteral::POST_MODE_UPDATE, "on the 950 this form always moves its pointer");  \
    ascdiff::advance(address, bytes);
#define ASCDIFF_ELEMENTS ASCDIFF_STEP(step * int64_t(sizeof(T)))
#define ASCDIFF_IS_REGISTER typename R, typename = typename R::ActualT

namespace AscendC {
namespace Reg {

enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };

}  // namespace Reg
}  // namespace AscendC
