// The load and the store around a routine that works on one tile inside the Unified Buffer.
//
// Buffers have their exact sizes, and the queues order the vector pipe alone against the two
// transfers. That is all that real callers promise, so a routine's missing flag or barrier shows.
#pragma once

#include "kernel_operator.h"

template <typename T>
class StagedTile {
public:
    AscendC::LocalTensor<T> src;
    AscendC::LocalTensor<T> dst;

    __aicore__ inline StagedTile(AscendC::TPipe &pipe, uint32_t srcCount, uint32_t dstCount)
        : srcBytes_(srcCount * sizeof(T)), dstBytes_(dstCount * sizeof(T))
    {
        pipe.InitBuffer(inbound_, 1, srcBytes_);
        pipe.InitBuffer(outbound_, 1, dstBytes_);
    }

    __aicore__ inline void Load(GM_ADDR x)
    {
        AscendC::GlobalTensor<T> input;
        input.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(x));
        const AscendC::DataCopyExtParams everything{1, srcBytes_, 0, 0, 0};
        const AscendC::DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};
        src = inbound_.template AllocTensor<T>();
        AscendC::DataCopyPad(src, input, everything, noPadding);
        inbound_.EnQue(src);
        src = inbound_.template DeQue<T>();
        dst = outbound_.template AllocTensor<T>();
    }

    __aicore__ inline void Store(GM_ADDR y)
    {
        AscendC::GlobalTensor<T> output;
        output.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(y));
        const AscendC::DataCopyExtParams everything{1, dstBytes_, 0, 0, 0};
        outbound_.EnQue(dst);
        inbound_.FreeTensor(src);
        dst = outbound_.template DeQue<T>();
        AscendC::DataCopyPad(output, dst, everything);
        outbound_.FreeTensor(dst);
    }

private:
    AscendC::TQue<AscendC::TPosition::VECIN, 1> inbound_;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> outbound_;
    uint32_t srcBytes_;
    uint32_t dstBytes_;
};
