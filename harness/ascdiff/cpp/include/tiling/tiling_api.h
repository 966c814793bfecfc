// The host side of the library routines is not emulated.
#include "platform/platform_ascendc.h"
