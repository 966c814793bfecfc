// The host side of the library routines is not emulated.
#include "../register/tilingdata_base.h"
#include "platform/platform_ascendc.h"
