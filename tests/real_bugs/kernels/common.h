// What the kernels in this folder share. Each holds one fault when FAULTY is 1, and is mended when
// it is 0. A comment that starts with "blamed" marks the line that a finding must name.
#pragma once
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t BLOCK_BYTES = 32;
constexpr uint32_t BLOCK_FLOATS = BLOCK_BYTES / sizeof(float);

__aicore__ inline uint32_t Least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

template <typename T>
__aicore__ inline GlobalTensor<T> Global(GM_ADDR address)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

template <typename T>
__aicore__ inline DataCopyExtParams Burst(uint32_t count)
{
    return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
}

template <typename T>
__aicore__ inline DataCopyPadExtParams<T> NoPadding()
{
    return {false, 0, 0, 0};
}

template <typename T>
__aicore__ inline LocalTensor<T> Scratch(TPipe& pipe, uint32_t count)
{
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, count * sizeof(T));
    return buffer.Get<T>();
}

template <HardEvent event>
__aicore__ inline void Order()
{
    SetFlag<event>(EVENT_ID0);
    WaitFlag<event>(EVENT_ID0);
}
