// The forms of pools, flags, mutexes, ND DMA and sorting that the header must forward. Each marked line makes one
// output. Those after the `#if` are the 950's.
#include "kernel_operator.h"

using namespace AscendC;

const int32_t table[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

struct OwnPool {
    OwnPool() { Init(); }
    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 4);
};

// `x` holds 0, 1, 2 and so on. The calls write `y`.
struct Bench {
    TPipe pipe;
    int64_t* out;
    LocalTensor<float> x = Fresh<float>(), y = Fresh<float>(), work = Fresh<float>();

    template <typename T> LocalTensor<T> Fresh()
    {
        TBuf<> buffer;
        pipe.InitBuffer(buffer, 1024);
        return buffer.Get<T>();
    }
    void Keep(int64_t value) { *out++ = value; }
    void Show(uint32_t index) { Keep(y.GetValue(index)); }
    template <typename T> void Locate(const LocalTensor<T>& tensor) { Keep(tensor.GetPhyAddr() - x.GetPhyAddr()); }

    // Each counts from the start of the UB, whatever the other has handed out.
    void TwoPipes()
    {
        TBuf<> buffer;
        TPipe second;
        second.InitBuffer(buffer, 64), pipe.InitBuffer(buffer, 32), Locate(buffer.Get<float>());  // expect 3072
        second.InitBuffer(buffer, 32), Locate(buffer.Get<float>());            // expect 64
    }

    void Pools()
    {
        TBufPool<TPosition::VECCALC, 8> outer;
        TBufPool<TPosition::VECCALC> inner, sharing, whole;
        TQue<TPosition::VECIN, 1> queue;
        TBuf<> buffer;
        pipe.InitBufPool(outer, 256), pipe.InitBufPool(whole, 256, outer);
        outer.InitBuffer(buffer, 32), outer.InitBufPool(inner, 64), outer.InitBufPool(sharing, 64, inner);
        sharing.InitBuffer(queue, 2, 32);
        auto tile = queue.AllocTensor<float>();
        Locate(tile);                                                          // expect 3104
        queue.EnQue(tile), Keep(queue.VacantInQue() + 2 * queue.HasIdleBuffer());  // expect 2
        queue.FreeTensor(queue.DeQue<float>()), sharing.Reset();
        whole.InitBuffer(buffer, 32), Locate(buffer.Get<float>());             // expect 3072
        PopStackBuffer<float, TPosition::LCM>(tile), Locate(tile);             // expect 3328
        OwnPool own;
        pipe.InitBufPool(own, 64), queue.InitBufHandle(&own, 0, own.GetBufHandle(0), own.GetCurAddr() + 32, 32);
        tile = queue.AllocTensor<float>(), Locate(tile), queue.FreeTensor(tile);  // expect 3360
    }

    // With one core these wait for nothing.
    void Waits(GM_ADDR workspace)
    {
        GlobalTensor<int32_t> counters;
        counters.SetGlobalBuffer(reinterpret_cast<int32_t*>(workspace));
        auto scratch = Fresh<int32_t>();
        InitDetermineComputeWorkspace(counters, scratch), WaitPreBlock(counters, scratch), NotifyNextBlock(counters, scratch);
        IBSet(counters, scratch, 0, 0), IBWait(counters, scratch, 0, 0);
        SyncAll(counters, scratch), SyncAll(counters, scratch, 1);
        CrossCoreSetFlag<0, PIPE_MTE3>(1), CrossCoreWaitFlag(1);
        Keep(counters.GetValue(0));                                            // expect 2
    }

    void Sorting()
    {
        auto indices = Fresh<uint32_t>();
        LocalTensor<float> scores;
        CreateVecIndex(indices.ReinterpretCast<int32_t>(), 100, 64);
        Concat(scores, x, work, 2), Sort<float, true>(y, scores, indices, work, 2), Show(2);  // expect 62
        Sort32(work, x, indices, 2);
        const uint16_t lengths[4] = {32, 5};
        uint32_t taken[4];
        MrgSortSrcList<float> lists(work, work[GetSortOffset<float>(32)], work, work);
        MrgSort<float, true>(y, lists, lengths, taken, 3, 1), Keep(taken[0] + 10 * taken[1]);  // expect 50
        MrgSort(y, lists, {lengths, false, 3, 1}), Extract(work, indices, y, 1);
        Keep(indices.GetValue(5));                                             // expect 131
        Duplicate(indices, 64, 8);
        Gatherb(y.ReinterpretCast<uint32_t>(), x.ReinterpretCast<uint32_t>(), indices, 1, {1, 8}), Show(9);  // expect 17
    }

#if __NPU_ARCH__ == 3510
    void Newer()
    {
        GlobalTensor<int32_t> numbers;
        numbers.SetGlobalBuffer(const_cast<int32_t*>(table));
        auto words = Fresh<int32_t>();
        const MutexID id = AllocMutexID();
        Keep(id);                                                              // expect 12
        static constexpr NdDmaConfig nearest = {true};
        MultiCopyParams<int32_t, 2> turned{{.loopSrcStride = {1, 4}, .loopDstStride = {3, 1}, .loopSize = {4, 3}}};
        NdDmaParams<int32_t, 1> padded{{{1}, {1}, {5}, {1}, {2}}, -7};
        Mutex::Lock<PIPE_MTE2>(id), NdDmaDci();
        DataCopy(words, numbers, turned), DataCopy(words[16], numbers, padded);
        DataCopy<int32_t, 1, nearest>(words[24], numbers, padded);
        Mutex::Unlock<PIPE_MTE2>(id), Mutex::Lock<PIPE_V>(id);
        Cast(y, words, RoundMode::CAST_RINT, 32);
        Mutex::Unlock<PIPE_V>(id), ReleaseMutexID(id);
        Show(5);                                                               // expect 9
        Show(23);                                                              // expect -7
        Show(31);                                                              // expect 4

        static constexpr BinaryConfig first = {0};
        Subs(y, 100, x, 8), Show(1);                                           // expect 99
        Divs(y, x, x[4], 64), Show(20);                                        // expect 5
        Subs<BinaryDefaultType, true, first>(y, x[9], x, 64, 1, {1, 1, 8, 8}), Show(2);  // expect 7
        Muls(work, x, 0.3f, 8), Truncate<float, RoundMode::CAST_CEIL>(y, work, 8), Show(7);  // expect 3
        auto halves = words.ReinterpretCast<uint16_t>();
        Ors(halves, halves, 0x30, 16), Ands(halves, uint16_t(0x1f), halves, 16), Keep(halves.GetValue(2));  // expect 20
        auto bits = Fresh<uint8_t>();
        Compares(bits, x, x[3], CMPMODE::LT, 64), Keep(bits.GetValue(0));      // expect 7
        words.SetValue(0, 12), Scatter(y, x[8], words.ReinterpretCast<uint32_t>(), 4, 1), Show(4);  // expect 8
        Duplicate(work, x[8], 8), AbsSub(y, x, work, 8), MulsCast(work.ReinterpretCast<half>(), y, 2, 8);
        Keep(work.ReinterpretCast<half>().GetValue(3));                        // expect 10
        Duplicate(words, 3, 8), ShiftLeft(words, words, words, 8), Keep(words.GetValue(0));  // expect 24
        Keep(GetRuntimeUBSize());                                              // expect 253952
    }
#else
    void Newer() {}
#endif
};

extern "C" __global__ __aicore__ void entry(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    Bench{{}, reinterpret_cast<int64_t*>(y)}.TwoPipes();
    Bench bench{{}, reinterpret_cast<int64_t*>(y) + 2};
    CreateVecIndex(bench.x, 0, 256);
    bench.Pools();
    bench.Waits(workspace);
    bench.Sorting();
    bench.Newer();
}
