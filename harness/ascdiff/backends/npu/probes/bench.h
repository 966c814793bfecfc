// The buffers of a probe, with the load before it and the store after it. Barriers order all three.
//
// A build holds any set of one file's probes. It defines PROBE_<number> for each of them, and lists
// them in PROBE_NUMBERS. Put a probe's code, and each helper that it calls, under
// `#if PROBE_<number>`, so that a probe that does not compile cannot break the others.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t SHOWN_BYTES = 1024;
constexpr uint32_t TARGET_BYTES = 144 * 1024;
constexpr uint16_t UNTOUCHED = 0xEEEE;

template <uint32_t number> struct Number {};
#define PROBE(number) __aicore__ inline void Run(Number<number>, Bench& bench)

// The source holds the start of the input. The start of the target is what gets printed.
class Bench {
public:
    __aicore__ inline Bench(GM_ADDR x, GM_ADDR y) : x_(x), y_(y)
    {
        pipe_.InitBuffer(source_, SHOWN_BYTES);
        pipe_.InitBuffer(scratch_, SHOWN_BYTES);
        pipe_.InitBuffer(target_, TARGET_BYTES);
        DataCopy(Source<uint8_t>(), Input<uint8_t>(), SHOWN_BYTES);
        Duplicate(Scratch<uint16_t>(), UNTOUCHED, SHOWN_BYTES / sizeof(uint16_t));
        Duplicate(Target<uint16_t>(), UNTOUCHED, TARGET_BYTES / sizeof(uint16_t));
        PipeBarrier<PIPE_ALL>();
    }

    __aicore__ inline void Store()
    {
        PipeBarrier<PIPE_ALL>();
        DataCopy(Output<uint8_t>(), Target<uint8_t>(), SHOWN_BYTES);
    }

    template <typename T> __aicore__ inline GlobalTensor<T> Input()
    {
        GlobalTensor<T> input;
        input.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x_));
        return input;
    }
    template <typename T> __aicore__ inline GlobalTensor<T> Output()
    {
        GlobalTensor<T> output;
        output.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y_));
        return output;
    }
    template <typename T> __aicore__ inline LocalTensor<T> Source() { return source_.Get<T>(); }
    template <typename T> __aicore__ inline LocalTensor<T> Scratch() { return scratch_.Get<T>(); }
    template <typename T> __aicore__ inline LocalTensor<T> Target() { return target_.Get<T>(); }

    template <typename T = int32_t> __aicore__ inline __ubuf__ T* SourceAddress()
    {
        return (__ubuf__ T*)Source<T>().GetPhyAddr();
    }
    template <typename T = int32_t> __aicore__ inline __ubuf__ T* TargetAddress()
    {
        return (__ubuf__ T*)Target<T>().GetPhyAddr();
    }

private:
    GM_ADDR x_;
    GM_ADDR y_;
    TPipe pipe_;
    TBuf<TPosition::VECCALC> source_, scratch_, target_;
};
