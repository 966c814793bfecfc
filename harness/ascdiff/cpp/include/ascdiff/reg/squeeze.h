// Packing the active lanes together, and the AR register that counts them.
#pragma once

#include "values.h"

namespace AscendC {

enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg> void ClearSpr(ascdiff::Site at = {}) { ascdiff::call(at, "Reg::ClearSpr"); }
template <SpecialPurposeReg> int64_t GetSpr(ascdiff::Site at = {}) { return ascdiff::ask<int64_t>(at, "Reg::GetSpr"); }

namespace Reg {

enum class GatherMaskMode { NO_STORE_REG, STORE_REG };

#define ASCDIFF_SQUEEZE(Name)                                                                               \
    template <typename T = DefaultType, GatherMaskMode mode = GatherMaskMode::NO_STORE_REG, typename R>     \
    void Name(R& dst, R& src, const MaskReg& mask, ascdiff::Site at = {})                                   \
    { ascdiff::assign(ascdiff::into(dst), at, "Reg::Squeeze", ASCDIFF_LANE, mode == GatherMaskMode::STORE_REG, src, mask); }
ASCDIFF_SQUEEZE(Squeeze) ASCDIFF_SQUEEZE(GatherMask)
#undef ASCDIFF_SQUEEZE

using AscendC::ClearSpr, AscendC::GetSpr;

}  // namespace Reg
}  // namespace AscendC
