// Printing from a kernel.
#pragma once

#include "tensors.h"

// The linker sends this to the runtime, since standard output belongs to the harness.
extern "C" int printf(const char* format, ...);

namespace AscendC {
using ::printf;
template <typename... Arguments> void PRINTF(const Arguments&...) {}
template <typename... Arguments> void DumpTensor(const Arguments&...) {}
}  // namespace AscendC

#define KERNEL_LOG(...)
#define ENABLE_PRINTF()
