// The linker sends calls of these C functions here; ascdiff.cpp.compiler lists them.
#include "runtime.h"

EXPORTED int __wrap_printf() { return 0; }
EXPORTED int __wrap_puts() { return 0; }
EXPORTED int __wrap_putchar() { return 0; }
