// ascdiff's own AscendC header. It declares, forwards and records the caller's line; what a call
// means is written once, in kernels_py.ascendc. ascdiff/forward.h shows how to declare one.
#pragma once

#include "ascdiff/keywords.h"
#include "ascdiff/forward.h"
#include "ascdiff/elements.h"
#include "ascdiff/traits.h"
#include "ascdiff/constants.h"
#include "ascdiff/scalar_bits.h"
#include "ascdiff/control.h"
#include "ascdiff/assertions.h"
#include "ascdiff/tensors.h"
#include "ascdiff/sync.h"
#include "ascdiff/pipe.h"
#include "ascdiff/system.h"
#include "ascdiff/conventions.h"
#include "ascdiff/tensor_list.h"
#include "ascdiff/data_copy.h"
#include "ascdiff/vector.h"
#include "ascdiff/memory_api.h"

#if __NPU_ARCH__ == 3510
#include "ascdiff/registers.h"
#include "ascdiff/register_api.h"
#endif
