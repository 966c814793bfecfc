// The families of memory-based vector calls.
#pragma once

#include "memory/addresses.h"
#include "memory/arithmetic.h"
#include "memory/compare.h"
#include "memory/functions.h"
#include "memory/internals.h"
#include "memory/library.h"
#include "memory/operators.h"
#include "memory/rearrange.h"
#include "memory/reduce.h"
#include "memory/scalars.h"
