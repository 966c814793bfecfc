// The kernel that runs one of a file's probes. Include it last, after the probes.
#pragma once

#include "bench.h"

struct Choice {
    uint32_t number;
};

template <uint32_t... numbers> __aicore__ inline void RunChosen(Bench& bench, uint32_t chosen)
{
    ((chosen == numbers ? Run(Number<numbers>{}, bench) : void()), ...);
}

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Choice, choice, tiling);
    Bench bench(x, y);
    RunChosen<PROBE_NUMBERS>(bench, choice.number);
    bench.Store();
}
