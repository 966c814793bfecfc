// The atomic modes of stores to global memory.
#pragma once

#include "elements.h"

namespace AscendC {

template <typename T> void SetAtomicAdd(ascdiff::Site at = {}) { ascdiff::call(at, "SetAtomicAdd", ascdiff::dtype<T>); }
template <typename T> void SetAtomicMax(ascdiff::Site at = {}) { ascdiff::call(at, "SetAtomicMax", ascdiff::dtype<T>); }
template <typename T> void SetAtomicMin(ascdiff::Site at = {}) { ascdiff::call(at, "SetAtomicMin", ascdiff::dtype<T>); }
inline void SetAtomicNone(ascdiff::Site at = {}) { ascdiff::call(at, "SetAtomicNone"); }
inline void DisableDmaAtomic(ascdiff::Site at = {}) { SetAtomicNone(at); }

}  // namespace AscendC
