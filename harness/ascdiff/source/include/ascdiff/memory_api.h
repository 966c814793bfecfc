// The families of memory-based vector calls.
#pragma once

#include "memory/arithmetic.h"
#include "memory/compare.h"
#include "memory/reduce.h"
