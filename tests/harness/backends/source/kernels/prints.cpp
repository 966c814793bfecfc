// Prints of every form, beside the standard library's own declarations.
#include "utils/debug/asc_dump.h"
#include "utils/debug/asc_printf.h"
using namespace AscendC;
#include <cstdio>
#include <iostream>
using namespace std;

struct Choice { uint32_t part, prints; };
struct Sizes { static const int kRows = 3; };
enum class Colour { RED, GREEN };

void Formats(LocalTensor<half> tile)
{
    printf("%d %i %ld %u %llu %x %lx\n", int8_t(-1), Sizes::kRows, -(1L << 40), 7u, ~0ULL, -1, 255L);
    AscendC::printf("%f %f %F %d %d\n", half(1.5), bfloat16_t(-2), 0.25f, true, Colour::GREEN);
    PRINTF("%s %p %p\n", "text", (half*)tile[16].GetPhyAddr(), nullptr);
    std::printf("%5.1f|%-3d|%03d|%*d|%c|100%%|%u\n", half(2), 1, 2, 3, 4, 'c', DataCopyParams(5, 1, 0, 0).blockCount);
    char changing[] = "a";
    for (; changing[0] < 'd'; ++changing[0]) printf("%s ", changing);
    putchar('!');
    printf("\n");
    printf("no arguments\n");
    PRINTF("50%% and no newline");
}

void BadFormats()
{
    printf("%s %s %s\n", 5, (char*)16, (char*)nullptr);
    printf("%d %f %d %n %\n", 1.5f, 2);
    printf("%s\n");
    printf((char*)24, 1);
    printf("\x1b[2J\r\xff<b>\xe2\x80\xae\xe4\xb8\xad\n");
    printf("%9999999999d\n", 1);
}

void Dumps(LocalTensor<half> tile, GlobalTensor<int64_t> out)
{
    const uint32_t sizes[] = {2, 3};
    DumpTensor(tile, 1, 6);
    DumpTensor(tile, 2, 5, ShapeInfo(2, sizes));
    DumpAccChkPoint(tile, 3, 31, 2);
    DumpTensor(out, 4, 1);
    out.SetValue(0, 1);
    DumpTensor(out, 5, 1, ShapeInfo(0, sizes));
    asc_dump_gm<int64_t>(out.GetPhyAddr(0), 6, 1);
    asc_dump((half*)tile.GetPhyAddr(), 7, 1);
    DumpTensor(tile.ReinterpretCast<fp8_e5m2_t>(), 8, 2);
    DumpTensor(LocalTensor<float>(), 9, 1);
    asc_dump_gm((float*)8, 10, 1);
    DumpTensor(tile, 11, 0);
}

__simd_vf__ void InRegisters(__ubuf__ half* tile)
{
    Reg::RegTensor<half> loaded, never;
    Reg::LoadAlign(loaded, tile);
    printf("in a vector function %d\n", 1);
    asc_dump_ubuf<half>(tile, 1, 1);
    asc_dump_reg<half>(loaded, 2, 5);
    asc_dump<half>(never, 3, 1);
}

extern "C" __global__ __aicore__ void entry(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Choice, choice, tiling);
    GlobalTensor<int64_t> out;
    out.SetGlobalBuffer((__gm__ int64_t*)y, 1);
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 64);
    auto tile = buffer.Get<half>();
    Duplicate(tile, half(3), 4);
    uint64_t turn = 0;
    switch (choice.part) {
        case 0: Formats(tile); break;
        case 1: BadFormats(); break;
        case 2: Dumps(tile, out); break;
        case 3: InRegisters((__ubuf__ half*)tile.GetPhyAddr()); break;
        case 4:
            if (choice.prints) DumpTensor(tile, 0, 4);
            DataCopyPad(out.ReinterpretCast<half>(), tile, {1, 8, 0, 0, 0});
            return;
        case 5:
            if (choice.prints) printf("before\n");
            turn = 1 / turn;
        case 6:
            while (choice.part) {
                if (choice.prints) printf("before %lu\n", ++turn);
            }
        case 7:
            while (choice.part) {
                PipeBarrier<PIPE_V>();
                if (choice.prints) printf("before\n"), DumpTensor(out[++turn], 0, 1);
            }
        case 8:
            for (; turn < 300000; ++turn) {
                if (choice.prints) printf("%lu\n", turn);
            }
    }
    out.SetValue(0, 1);
}
