// The CTRL register, and the choice of algorithm that the 950's approximating calls offer.
#pragma once

#include "forward.h"

namespace AscendC {

template <int8_t startBit, int8_t endBit> void SetCtrlSpr(ascdiff::Int value, ascdiff::Site at = {})
{
    ascdiff::call(at, "SetCtrlSpr", startBit, endBit, value);
}

template <int8_t startBit, int8_t endBit> int64_t GetCtrlSpr(ascdiff::Site at = {})
{
    return ascdiff::ask<int64_t>(at, "GetCtrlSpr", startBit, endBit);
}

template <int8_t startBit, int8_t endBit> void ResetCtrlSpr(ascdiff::Site at = {})
{
    ascdiff::call(at, "ResetCtrlSpr", startBit, endBit);
}

ASCDIFF_ENUM(SaturationMode, FLOAT, FLOAT8, INT, CAST)
enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <SaturationMode mode> void SetSaturationFlag(bool saturates, ascdiff::Site at = {})
{
    ascdiff::call(at, "SetSaturationFlag", mode, saturates);
}

template <SaturationMode mode> bool GetSaturationFlag(ascdiff::Site at = {})
{
    return ascdiff::ask<bool>(at, "GetSaturationFlag", mode);
}

template <OverrideStrategy strategy> void SetSaturationStrategy(ascdiff::Site at = {})
{
    SetCtrlSpr<60, 60>(int(strategy), at);
}

inline OverrideStrategy GetSaturationStrategy(ascdiff::Site at = {}) { return OverrideStrategy(GetCtrlSpr<60, 60>(at)); }

#if __NPU_ARCH__ == 3510
#define ASCDIFF_ALGORITHMS(Name) ASCDIFF_ENUM(Name, INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASCDIFF_ALGORITHMS(ExpAlgo) ASCDIFF_ALGORITHMS(LnAlgo) ASCDIFF_ALGORITHMS(LogAlgo)
ASCDIFF_ALGORITHMS(Log2Algo) ASCDIFF_ALGORITHMS(Log10Algo) ASCDIFF_ALGORITHMS(ReciprocalAlgo)
#undef ASCDIFF_ALGORITHMS
ASCDIFF_ENUM(DivAlgo, INTRINSIC, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE,
             PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
ASCDIFF_ENUM(SqrtAlgo, INTRINSIC, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
             PRECISION_1ULP_FTZ_FALSE)
ASCDIFF_ENUM(RsqrtAlgo, INTRINSIC, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
             PRECISION_1ULP_FTZ_FALSE)
#endif

}  // namespace AscendC
