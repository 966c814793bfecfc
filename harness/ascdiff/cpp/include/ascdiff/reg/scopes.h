// Vector scopes, and the barriers within them.
#pragma once

#include "../forward.h"

namespace ascdiff {

struct VectorScope {
    VectorScope(Site at = {}) : opened(at) { call(at, "Reg::EnterScope"); }
    ~VectorScope() { call(opened, "Reg::ExitScope"); }
    Site opened;
};

}  // namespace ascdiff

#define __VEC_SCOPE__ if (ascdiff::VectorScope ascdiff_scope; true)

namespace AscendC {
namespace Reg {

ASCDIFF_ENUM(MemType, VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL)

template <MemType first, MemType second> void LocalMemBar(ascdiff::Site at = {})
{
    ascdiff::call(at, "Reg::LocalMemBar", first, second);
}

}  // namespace Reg
}  // namespace AscendC
