// The families of memory-based vector calls.
#pragma once
