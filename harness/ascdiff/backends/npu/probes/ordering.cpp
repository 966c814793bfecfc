// What orders two calls on the 910B. Each probe leaves out a barrier or a flag on purpose.
#include "bench.h"

constexpr uint32_t COUNT = 64;

__aicore__ inline void ReadAfterWrite(Bench& bench)
{
    Duplicate(bench.Scratch<int32_t>(), 7, COUNT);
    DataCopy(bench.Target<int32_t>(), bench.Scratch<int32_t>(), COUNT);
}

__aicore__ inline void WriteAfterRead(Bench& bench)
{
    DataCopy(bench.Target<int32_t>(), bench.Source<int32_t>(), COUNT);
    Duplicate(bench.Source<int32_t>(), 7, COUNT);
}

__aicore__ inline void WriteAfterWrite(Bench& bench)
{
    DataCopy(bench.Target<int32_t>(), bench.Source<int32_t>(), COUNT);
    Duplicate(bench.Target<int32_t>(), 7, COUNT);
}

__aicore__ inline void AlternateLanes(Bench& bench)
{
    uint64_t even[2] = {0x55, 0}, odd[2] = {0xAA, 0};
    Duplicate(bench.Target<int32_t>(), 7, even, 1, 1, 8);
    Duplicate(bench.Target<int32_t>(), 9, odd, 1, 1, 8);
}

__aicore__ inline void ReadThroughAnotherView(Bench& bench)
{
    LocalTensor<int32_t> words = bench.Scratch<int32_t>();
    Duplicate(words[COUNT].ReinterpretCast<uint16_t>(), static_cast<uint16_t>(0), 2 * COUNT);
    DataCopy(bench.Target<int32_t>(), words[COUNT], COUNT);
}

// Each turn copies the block that the turn before has written.
__aicore__ inline void CarriedByLoop(Bench& bench, uint32_t turns)
{
    LocalTensor<int32_t> target = bench.Target<int32_t>();
    Duplicate(target, 7, 8);
    for (uint32_t turn = 0; turn < turns; ++turn) {
        DataCopy(target[8 * (turn + 1)], target[8 * turn], 8);
    }
}

// The long fill keeps the vector pipe from its first wait while the second flag is set.
__aicore__ inline void FlagSetAgainAtOnce(Bench& bench)
{
    LocalTensor<int32_t> target = bench.Target<int32_t>(), scratch = bench.Scratch<int32_t>();
    Duplicate(target[COUNT], 0, TARGET_BYTES / sizeof(int32_t) - COUNT);
    for (uint32_t at = 0; at < 16; at += 8) {
        DataCopy(scratch[at], bench.Input<int32_t>()[at], 8);
        SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
        WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
        DataCopy(target[at], scratch[at], 8);
    }
}

__aicore__ inline void OrderedThroughScalarPipe(Bench& bench)
{
    DataCopy(bench.Scratch<int32_t>(), bench.Input<int32_t>(), COUNT);
    SetFlag<HardEvent::MTE2_S>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_S>(EVENT_ID0);
    DataCopy(bench.Target<int32_t>(), bench.Scratch<int32_t>(), COUNT);
}

__aicore__ inline void WaitBeforeSet(Bench& bench)
{
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    Duplicate(bench.Target<int32_t>(), 7, 8);
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
}

__aicore__ inline void FillAfterScalarRead(Bench& bench)
{
    int32_t first = bench.Source<int32_t>().GetValue(0);
    Duplicate(bench.Source<int32_t>(), 7, 8);
    bench.Target<int32_t>().SetValue(0, first);
}

__aicore__ inline void Run(Bench& bench, uint32_t number)
{
    switch (number) {
        case 101: return ReadAfterWrite(bench);
        case 102: return WriteAfterRead(bench);
        case 103: return WriteAfterWrite(bench);
        case 104: return AlternateLanes(bench);
        case 111: return ReadThroughAnotherView(bench);
        // Taken from the input, so that the compiler cannot unroll the loop.
        case 112: return CarriedByLoop(bench, bench.Source<uint32_t>().GetValue(6));
        case 113: return FlagSetAgainAtOnce(bench);
        case 191: return OrderedThroughScalarPipe(bench);
        case 201: return WaitBeforeSet(bench);
        case 421: return FillAfterScalarRead(bench);
    }
}

extern "C" __global__ __aicore__ void probe(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Choice, choice, tiling);
    Bench bench(x, y);
    Run(bench, choice.number);
    bench.Store();
}
