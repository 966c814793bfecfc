// Each loop that is marked never ends. The others are long, and do.
#include "kernel_operator.h"
using namespace AscendC;
struct Tiling { uint32_t loop, n; };

extern "C" __global__ __aicore__ void entry(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Tiling, t, tiling);
    GlobalTensor<int32_t> in;
    in.SetGlobalBuffer((__gm__ int32_t*)x);
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 8192);
    auto tile = buffer.Get<int32_t>();
    Duplicate(tile, 0, 2048);
    uint64_t count = 0;
    if (t.loop == 0) {
        for (uint16_t offset = 0; offset < t.n; offset += 1024, ++count) {  // the offset wraps
            PipeBarrier<PIPE_ALL>();
            DataCopy(tile[count % 2 * 1024], in[offset], 1024);
        }
    } else if (t.loop == 1) {
        for (uint32_t left = t.n; left > 0;) {  // nothing counts down
            Adds(tile, tile, 1, 2048);
            if (count++ > 0) PipeBarrier<PIPE_ALL>();
        }
    } else if (t.loop == 2) {
        for (uint64_t i = 1; i != t.n / 1000; i += 2) count += in.GetValue(0);  // it steps over its end
    } else if (t.loop == 3) {
        for (uint64_t i = 0; i < uint64_t(t.n) - t.n - 1; ++i) count += i;  // the limit wraps
    } else if (t.loop == 4) {
        while (tile.GetValue(0) == 0) Adds(tile[8], tile[8], 1, 8);  // the flag never changes
    } else if (t.loop == 5) {
        for (uint32_t i = 0; i < t.n; ++i) PipeBarrier<PIPE_V>();
    } else if (t.loop == 6) {
        for (uint32_t row = 0, column = 0; row < 5;) {
            if (++column == t.n * 4) column = 0, ++row;
        }
    } else if (t.loop == 7) {
        while (tile.GetValue(0) < int32_t(t.n / 8)) Adds(tile, tile, 1, 8);
    } else if (t.loop == 8) {
        for (auto *next = (__gm__ int32_t*)x, *end = next + t.n / 4; next < end; ++next) count += *next;
    } else if (t.loop == 9) {
        for (uint32_t length = 1; length < t.n; length *= 30) {
            for (uint16_t i = 0; i != 65535; ++i) count += i;
            for (int32_t i = length; i-- > 0;) count += i;
        }
    }
    if (t.loop == 10) {
        for (uint32_t left = t.n + 1; left > 0; left -= 2048) Adds(tile, tile, 1, 8);  // it counts down past zero
    } else if (t.loop == 11) {
        for (uint32_t i = 0; i < t.n; ++count) Duplicate(tile, int32_t(count), 8);  // the wrong counter
    }
    *(__gm__ int64_t*)y = 1;
}
