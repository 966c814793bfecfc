#include "kernel_operator.h"

struct Choice {
    int32_t n;
};

template <typename T>
__aicore__ inline T Unused(T value)  // never compiled
{
    return value;
}

template <typename T> __aicore__ inline T Clamped(T value)
{
    if (value > 100) {  // one way
        return 100;  // never run
    }
    if (value < 0) {  // both ways
        return 0;
    }
    return value;
}

extern "C" __global__ __aicore__ void entry(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Choice, choice, tiling);
    *reinterpret_cast<__gm__ int64_t*>(y) = Clamped(choice.n) + Clamped(int64_t(0));
    if (choice.n == 50) {
        AscendC::WaitFlag<AscendC::HardEvent::V_S>(0);
        choice.n = 0;  // past a fault
    }
}
