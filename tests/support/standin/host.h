// The stand-in toolkit's kernel_operator.h, for the host half of a build.
#pragma once

#include <stdint.h>

#define __global__
#define __vector__
#define __mix__(cube, vector)
#define GM_ADDR uint8_t*

extern "C" void standin_launch(const char* deviceCode, const char* name, const char* architecture,
                               uint32_t cores, void* stream, int count, void** arguments);

template <typename... Addresses>
static void Launch(const char* deviceCode, const char* name, const char* architecture, uint32_t cores,
                   decltype(nullptr), void* stream, Addresses... addresses)
{
    void* arguments[] = {addresses...};
    standin_launch(deviceCode, name, architecture, cores, stream, sizeof...(addresses), arguments);
}
