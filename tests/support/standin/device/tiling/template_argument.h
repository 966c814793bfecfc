#include "utils/tiling/template_argument.h"
