// The tiling picks a way to go wrong, and `n` is the figure that decides whether it does.
#include <cstdlib>

#include "kernel_operator.h"
#include "op_kernel/math_util.h"

using namespace AscendC;

struct Choice {
    int32_t fault;
    int32_t n;
    int32_t table[4];
};

int32_t launches = 0;

__aicore__ inline int32_t Descend(int32_t depth) { return depth ? Descend(depth + (depth < 0 ? 1 : 0)) + 1 : 0; }  // recursion

__aicore__ inline int32_t Same(int32_t value)
{
    return value;
}

__aicore__ inline int32_t Sign(int32_t value) { if (value > 0) return 1; }  // no result

__aicore__ inline int32_t Misbehave(const Choice& choice, GM_ADDR y)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 32);
    LocalTensor<int32_t> tile = buffer.Get<int32_t>();
    int32_t n = choice.n, total = 0;
    switch (choice.fault) {
        case 0: return 12 / n;  // division
        case 1: return Ops::Base::CeilDiv(12, n);  // division in a utility
        case 2: return *reinterpret_cast<int32_t*>(n ? uint64_t(&total) : 0);  // null pointer
        case 3: return *reinterpret_cast<int32_t*>(n ? uint64_t(&total) : uint64_t(&std::abort) + (1ULL << 40)) = 0;  // wild pointer
        case 4: return Descend(n ? -3 : 1);
        case 5: ASSERT(n != 0 && "some rows"); return 0;  // assertion
        case 6:
            while (total < 12)  // loop
                total += Same(n);
            return 0;
        case 7:
            for (; total < 12; total += n) PipeBarrier<PIPE_V>();  // loop of calls
            return 0;
        case 8: return 2147483647 + (1 - n);  // overflow
        case 9: return 1 << (n ? 1 : 40);  // shift
        case 10: return choice.table[4 - n];  // index
        case 11: return Sign(n);
        case 12: return reinterpret_cast<__gm__ int64_t*>(y)[1 - n] = 0;  // past the output
        case 13:
            tile.SetValue(1, 5);
            return reinterpret_cast<__ubuf__ int32_t*>(tile.GetPhyAddr())[n];  // undefined
        case 14:
            Duplicate(tile, 0, n ? 8 : 1 << 20);  // before a crash
            return 12 / n;
        case 15: if (!n) std::abort(); return 0;  // abort
        case 16: return reinterpret_cast<int32_t (*)(int32_t)>(n ? uint64_t(&Same) : 64)(0);  // wild call
        case 17: return (n ? &pipe : nullptr)->InitBuffer(buffer, 32);  // no pipe
        default: return 0;
    }
}

extern "C" __global__ __aicore__ void entry(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Choice, choice, tiling);
    printf("this goes nowhere\n");
    Misbehave(choice, y);
    *reinterpret_cast<__gm__ int64_t*>(y) = ++launches;
}
