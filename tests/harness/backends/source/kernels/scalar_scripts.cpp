// A core that follows a script, so that one build can make any pattern of scalar accesses.
#include <cstring>
#include <new>

#include "kernel_operator.h"

using namespace AscendC;

enum What {
    kRead, kWrite, kUpdate, kSpin, kCopyIn, kCopyOut, kFill, kScope, kBarrier, kFlag,
    kFlush, kFlushAll, kBypass, kSyncAll, kHandOver, kFree, kAlias, kEnd
};
enum Route { kCalls, kBrackets, kPointer };
// Places 0 to 2 are in global memory, and 3 to 5 in the Unified Buffer. Each core adds `spread` to the offset.
struct Row { int32_t what, core, route, type, place, offset, spread, count, stride, value; };
constexpr int kRows = 40, kBytes = 256;

template <typename T, typename Tensor> uint64_t Touch(const Row& row, Tensor tensor, int64_t index, uint64_t bits)
{
    T* pointer = (T*)tensor.GetPhyAddr(0) + index;
    T value = __builtin_bit_cast(T, *(char(*)[sizeof(T)])&bits);
    if (row.what != kWrite) {
        if constexpr (std::is_integral_v<T>) {
            // The compiler announces only the read of this.
            if (row.what == kUpdate && row.route == kPointer) return *pointer ^= value;
        }
        T found;
        if (row.route == kCalls) found = tensor.GetValue(index);
        else if (row.route == kBrackets) found = tensor(index);
        else found = *pointer;
        bits = 0;
        memcpy(&bits, &found, sizeof(T));
    }
    if (row.what == kRead || (row.what == kSpin && !row.value)) return bits;
    if (row.route == kCalls) tensor.SetValue(index, value);
    else if (row.route == kBrackets) tensor(index) = value;
    else *pointer = value;
    return bits;
}

template <typename T, typename Bytes> uint64_t Walk(const Row& row, const Bytes& bytes)
{
    // Half of the offset is in the tensor, and the rest in the index.
    const int32_t skipped = row.offset / 16 * 8 + row.offset % int32_t(sizeof(T));
    const auto tensor = bytes[skipped].template ReinterpretCast<T>();
    const int64_t first = (row.offset - skipped) / int32_t(sizeof(T));
    // As floats, the multiples of this include signalling NaNs.
    const uint64_t bits = row.value * 0xff81ff81ff81ff81;
    uint64_t sum = 0;
    for (int32_t i = 0; i < row.count; i += row.what != kSpin) sum = 3 * sum + Touch<T>(row, tensor, first + i * row.stride, bits);
    return sum;
}

template <typename Bytes> uint64_t WalkAs(const Row& row, const Bytes& bytes)
{
    if (row.type == 0) return Walk<int8_t>(row, bytes);
    if (row.type == 1) return Walk<bfloat16_t>(row, bytes);
    if (row.type == 2) return Walk<float>(row, bytes);
    if (row.type == 3) return Walk<int32_t>(row, bytes);
    return Walk<uint64_t>(row, bytes);
}

extern "C" __global__ __aicore__ void entry(const Row* script, uint8_t* x, uint8_t* y, uint8_t* z, uint8_t* dump)
{
    Row rows[kRows];
    memcpy(rows, script, sizeof(rows));
    GlobalTensor<uint8_t> global[4];
    global[0].SetGlobalBuffer(x), global[1].SetGlobalBuffer(y), global[2].SetGlobalBuffer(z);
    global[3].SetGlobalBuffer(dump + GetBlockIdx() * 3 * kBytes);
    // It is never destroyed, so that a core can end with a scalar access.
    alignas(TPipe) char room[sizeof(TPipe)];
    TPipe& pipe = *new (room) TPipe;
    TBuf<> buffer;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(buffer, kBytes);
    pipe.InitBuffer(queue, 1, kBytes);
    LocalTensor<uint8_t> local[3] = {buffer.Get<uint8_t>(), queue.AllocTensor<uint8_t>(), buffer.Get<uint8_t>()};

    uint64_t sum = 0;
    for (Row* row = rows; row->what != kEnd; ++row) {
        if (row->core >= 0 && row->core != GetBlockIdx()) continue;
        row->offset += row->spread * GetBlockIdx();
        LocalTensor<uint8_t>& near = local[row->what <= kSpin ? row->place % 3 : row->type % 3];
        const GlobalTensor<uint8_t> far = global[row->place % 3][row->offset];
        const DataCopyExtParams burst{1, uint32_t(row->count * 8), 0, 0, 0};
        switch (row->what) {
        case kCopyIn: DataCopyPad(near, far, burst, DataCopyPadExtParams<uint8_t>{false, 0, 0, 0}); break;
        case kCopyOut: DataCopyPad(far, near, burst); break;
        case kFill: Duplicate(near.ReinterpretCast<int32_t>(), row->value, row->count * 2); break;
        case kScope: __VEC_SCOPE__ {
            Reg::RegTensor<uint8_t> value;
            Reg::MaskReg all = Reg::CreateMask<uint8_t>();
            Reg::LoadAlign(value, (__ubuf__ uint8_t*)local[row->type % 2].GetPhyAddr());
            Reg::StoreAlign((__ubuf__ uint8_t*)local[1 - row->type % 2].GetPhyAddr(), value, all);
            // Inside a scope these are on pipe V.
            if (row->route == kPointer) WalkAs(Row{kWrite, 0, kPointer, 3, 0, 0, 0, row->count, 1, row->value}, near);
        } break;
        case kBarrier: PipeBarrier<PIPE_ALL>(); break;
        case kFlag: set_flag(pipe_t(row->type), pipe_t(row->place), 0), wait_flag(pipe_t(row->type), pipe_t(row->place), 0); break;
        case kFlush: DataCacheCleanAndInvalid<uint8_t, CacheLine::SINGLE_CACHE_LINE>(far); break;
        case kFlushAll: DataCacheCleanAndInvalid<uint8_t, CacheLine::ENTIRE_DATA_CACHE>(far); break;
        case kBypass: WriteGmByPassDCache(far.GetPhyAddr(0), uint8_t(row->value)); break;
        case kSyncAll: SyncAll(); break;
        case kHandOver: CrossCoreSetFlag<0, PIPE_MTE3>(1), CrossCoreWaitFlag(1); break;
        case kFree: queue.FreeTensor(local[1]); break;
        case kAlias: local[2] = LocalTensor<uint8_t>(TPosition::VECCALC, kBytes / 2, kBytes); break;
        default: sum = 5 * sum + (row->place < 3 ? WalkAs(*row, global[row->place]) : WalkAs(*row, near));
        }
    }
    if (!rows[kRows - 1].value) return;
    PipeBarrier<PIPE_ALL>();
    DataCopy(global[3], local[0], kBytes);
    DataCopy(global[3][kBytes], local[1], kBytes);
    WriteGmByPassDCache((uint64_t*)global[3].GetPhyAddr(2 * kBytes), sum);
}
