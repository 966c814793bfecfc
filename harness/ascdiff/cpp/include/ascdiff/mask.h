// The vector mask.
#pragma once

#include "elements.h"

namespace AscendC {

ASCDIFF_ENUM(MaskMode, NORMAL, COUNTER)

inline void SetMaskCount(ascdiff::Site at = {}) { ascdiff::call(at, "SetMaskCount"); }
inline void SetMaskNorm(ascdiff::Site at = {}) { ascdiff::call(at, "SetMaskNorm"); }
inline void ResetMask(ascdiff::Site at = {}) { ascdiff::call(at, "ResetMask"); }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(ascdiff::Int length, ascdiff::Site at = {})
{
    ascdiff::call(at, "SetVectorMask", ascdiff::dtype<T>, mode, length);
}

// The words are bit patterns, for which -1 is a common spelling.
template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low, ascdiff::Site at = {})
{
    ascdiff::call(at, "SetVectorMask", ascdiff::dtype<T>, mode, high, low);
}

}  // namespace AscendC
