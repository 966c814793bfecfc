// The stand-in toolkit's header for template tiling keys. Like CANN's, it names dtypes outside any
// namespace, and is host code unless ASCENDC_TPL_KERNEL is defined.
#pragma once

#ifndef ASCENDC_TPL_KERNEL
#error "without ASCENDC_TPL_KERNEL this header is host code"
#endif

constexpr int STANDIN_KEY_DTYPES[] = {DT_FLOAT, DT_FLOAT16, DT_BF16, DT_INT4, DT_COMPLEX32, DT_FLOAT4_E1M2};

#define ASCENDC_TPL_ARGS_DECL(...)
#define ASCENDC_TPL_SEL(...)
