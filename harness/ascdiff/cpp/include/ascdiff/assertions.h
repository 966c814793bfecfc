// Assertions, which a device build leaves out, are findings here.
#pragma once

#include "forward.h"

namespace ascdiff {
inline void check(bool holds, const char* condition, Site at = {})
{
    if (holds) return;
    if (on_host()) end_host("assertion failed: ", condition);
    // The vendor's own templates give its routines tensors that state too small a size.
    if (at.file && __builtin_strstr(at.file, "/adv_api/") && __builtin_strstr(condition, "GetSize")) {
        return call(at, "note_stated_size");
    }
    ask<bool>(at, "ascdiff::crash", "assertion failed: {}", condition);
}
}  // namespace ascdiff

namespace AscendC {
inline void Trap(ascdiff::Site at = {}) { ascdiff::ask<bool>(at, "ascdiff::crash", "Trap() was reached"); }
}  // namespace AscendC

#define ASSERT(condition) ascdiff::check(bool(condition), #condition)
#define ASCENDC_ASSERT(condition, ...) ascdiff::check(bool(condition), #condition)
#define ASCENDC_DEBUG_ASSERT ASCENDC_ASSERT
#define ascendc_assert ASCENDC_ASSERT
#define assert ASCENDC_ASSERT
#define ASSERT_MSG ASCENDC_ASSERT

// The toolkit's own argument checks. They are empty in a device build, so kernels use them with no
// semicolon after, and with arguments that would not compile.
#define ASCENDC_REPORT_NOT_SUPPORT(...)
#define ASCENDC_REPORT_CHECK_ERROR(...)
#define ASCENDC_REPORT_OVERFLOW_MEM(...)
#define ASCENDC_CHECK_VALUE_RANGE(...)
#define ASCENDC_CHECK_TENSOR_PTR_ALIGN(...)
#define ASCENDC_CHECK_TPOSITION(...)
#define ASCENDC_DEBUG_WARNING(...)
