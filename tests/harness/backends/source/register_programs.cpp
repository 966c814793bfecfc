// Runs a program of register calls that a test has made up, so that one build serves them all.
#include "kernel_operator.h"

using namespace AscendC;
using namespace AscendC::Reg;

// The test reads these names. A call's number is `base + outer * i + inner * j`, in its two loops.
enum Op {
    kLoop, kScope, kBarrier, kPrint, kControl, kCopy, kCopyMask, kUpdateMask, kAll, kThirds, kAddress,
    kLoad, kLoadAt, kLoadFirst, kLoadBlock, kLoadUnpacked, kLoadQuarter, kLoadDoubled, kLoadSpread, kLoadTwo,
    kLoadStream, kLoadBlocks, kLoadMask, kLoadGathered,
    kStore, kStoreAt, kStoreWords, kStorePacked, kStoreQuarter, kStoreFirst, kStoreTwo, kStoreStream, kEndStream,
    kStoreBlocks, kStoreMask, kScatter,
    kAdd, kMergingAdd, kSub, kMul, kDiv, kMax, kAbs, kAdds, kMuls, kMulAddDst, kExp, kSqrt, kAnd, kXor, kShift,
    kFill, kFillMasked, kFillFirst, kArange, kMove, kMerge, kSelect, kCompare, kCompares,
    kSum, kLargest, kBlockSums, kPairSums, kWiden, kNarrow, kToInt, kTruncate, kExpSub, kMulsCast, kMull, kCarry,
    kPack, kUnPack, kInterleave, kDeInterleave, kShuffle, kLongSum,
    kMaskAnd, kMaskNot, kMaskPack, kMaskUnPack, kMaskInterleave, kMaskDeInterleave,
};
constexpr int kWords = 10, kMostCalls = 96, kBytes = 8192;
struct Call { int32_t op, line, type, d, a, b, m, base, outer, inner; };
struct Program { int32_t length, is_unordered, is_aliased, words[kWords * kMostCalls]; };

constexpr CastTrait kRounded = {RegLayout::ZERO, SatMode::SAT, MaskMergeMode::ZEROING, RoundMode::CAST_RINT};
constexpr CastTrait kOdd = {RegLayout::ONE, SatMode::UNKNOWN, MaskMergeMode::ZEROING, RoundMode::UNKNOWN};

struct Machine {
    template <typename T> RegTensor<T>& as(int which) { return reinterpret_cast<RegTensor<T>&>(registers[which]); }

    template <typename T> void typed(const Call& c, int n, ascdiff::Site at)
    {
        auto &d = as<T>(c.d), &a = as<T>(c.a), &b = as<T>(c.b);
        MaskReg &m = masks[c.m], &made = masks[c.d % 4];
        T* p = reinterpret_cast<T*>(ub + n);
        uint32_t left = n < 0 ? 0 : n;
        switch (c.op) {
        case kUpdateMask: m = UpdateMask<T>(left, at); break;
        case kAll: m = CreateMask<T>(at); break;
        case kThirds: m = CreateMask<T, MaskPattern::M3>(at); break;
        case kLoad: return LoadAlign(d, p, at);
        case kLoadAt: return LoadAlign(d, p, offset, at);
        case kStore: return StoreAlign(p, a, m, at);
        case kStoreAt: return StoreAlign(p, a, offset, m, at);
        case kAdd: return Reg::Add(d, a, b, m, at);
        case kMergingAdd: return Reg::Add<T, MaskMergeMode::MERGING>(d, a, b, m, at);
        case kSub: return Reg::Sub(d, a, b, m, at);
        case kMul: return Reg::Mul(d, a, b, m, at);
        case kDiv: return Reg::Div(d, a, b, m, at);
        case kMax: return Reg::Max(d, a, b, m, at);
        case kAbs: return Reg::Abs(d, a, m, at);
        case kAdds: return Reg::Adds(d, a, n, m, at);
        case kMuls: return Reg::Muls(d, a, n, m, at);
        case kMulAddDst: return Reg::MulAddDst(d, a, b, m, at);
        case kFill: return Reg::Duplicate(d, n, at);
        case kFillMasked: return Reg::Duplicate(d, n, m, at);
        case kFillFirst: return Reg::Duplicate(d, a, m, at);
        case kArange: return Reg::Arange(d, n, at);
        case kMove: return Move(d, a, at);
        case kMerge: return Move(d, a, m, at);
        case kSelect: return Reg::Select(d, a, b, m, at);
        case kCompare: return Reg::Compare<T, CMPMODE::LT>(made, a, b, m, at);
        case kCompares: return Reg::Compares<T, CMPMODE::GE>(made, a, n, m, at);
        case kSum: return Reg::ReduceSum(d, a, m, at);
        case kLargest: return Reg::ReduceMax(d, a, m, at);
        case kBlockSums: return ReduceSumWithDataBlock(d, a, m, at);
        case kInterleave: return Reg::Interleave(d, as<T>((c.d + 1) % 6), a, b, at);
        case kDeInterleave: return Reg::DeInterleave(d, as<T>((c.d + 1) % 6), a, b, at);
        default: untyped(c, n, at);
        }
    }

    void untyped(const Call& c, int n, ascdiff::Site at)
    {
        auto &d = as<float>(c.d), &a = as<float>(c.a), &b = as<float>(c.b), &d2 = as<float>((c.d + 1) % 6);
        auto &id = as<uint32_t>(c.d), &ia = as<uint32_t>(c.a), &ib = as<uint32_t>(c.b);
        MaskReg &m = masks[c.m], &md = masks[c.d % 4], &md2 = masks[(c.d + 1) % 4], &ma = masks[c.a % 4];
        float* p = reinterpret_cast<float*>(ub + n);
        RegTensor<uint32_t> index;
        RegTensor<int64_t, RegTraitNumTwo> longs;
        switch (c.op) {
        case kBarrier: return LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>(at);
        case kPrint: AscendC::printf("%d\n", n); break;
        case kControl: return SetCtrlSpr<48, 48>(0);
        case kCopy: d = a; break;
        case kCopyMask: md = m; break;
        case kAddress: offset = CreateAddrReg<uint8_t>(n, 256); break;
        case kLoadFirst: return LoadAlign<float, LoadDist::DIST_BRC_B32>(d, p, at);
        case kLoadBlock: return LoadAlign<float, LoadDist::DIST_BLK>(d, p, at);
        case kLoadUnpacked: return LoadAlign<float, LoadDist::DIST_UNPACK_B16>(d, p, at);
        case kLoadQuarter: return LoadAlign<float, LoadDist::DIST_UNPACK4_B8>(d, p, at);
        case kLoadDoubled: return LoadAlign<float, LoadDist::DIST_US_B16>(d, p, at);
        case kLoadSpread: return LoadAlign<float, LoadDist::DIST_E2B_B32>(d, p, at);
        case kLoadTwo: return LoadAlign<float, LoadDist::DIST_DINTLV_B32>(d, d2, p, at);
        case kLoadStream: return Load(d, p, at);
        case kLoadBlocks: return LoadAlign<float, DataCopyMode::DATA_BLOCK_COPY>(d, p, 2, m, at);
        case kLoadMask: return LoadAlign(md, p, at);
        case kLoadGathered: return indices(index, ia, at), Reg::Gather(d, p, index, m, at);
        case kStoreWords: return StoreAlign<float, StoreDist::DIST_NORM_B32>(p, a, m, at);
        case kStorePacked: return StoreAlign<float, StoreDist::DIST_PACK_B32>(p, a, m, at);
        case kStoreQuarter: return StoreAlign<float, StoreDist::DIST_PACK4_B32>(p, a, m, at);
        case kStoreFirst: return StoreAlign<float, StoreDist::DIST_FIRST_ELEMENT_B32>(p, a, m, at);
        case kStoreTwo: return StoreAlign<float, StoreDist::DIST_INTLV_B32>(p, a, b, m, at);
        case kStoreStream: return StoreUnAlign(p, a, carry, 5, at);
        case kEndStream: return StoreUnAlignPost(p, carry, 0, at);
        case kStoreBlocks: return StoreAlign<float, DataCopyMode::DATA_BLOCK_COPY>(p, a, 1, m, at);
        case kStoreMask: return StoreAlign(p, m, at);
        case kScatter: return indices(index, ib, at), Reg::Scatter(p, a, index, m, at);
        case kExp: return Reg::Exp(d, a, m, at);
        case kSqrt: return Reg::Sqrt(d, a, m, at);
        case kAnd: return Reg::And(id, ia, ib, m, at);
        case kXor: return Reg::Xor(id, ia, ib, m, at);
        case kShift: return Reg::ShiftRights(id, ia, n % 32, m, at);
        case kPairSums: return PairReduceElem(d, a, m, at);
        case kWiden: return Reg::Cast<float, half, kOdd>(d, as<half>(c.a), m, at);
        case kNarrow: return Reg::Cast<half, float, kRounded>(as<half>(c.d), a, m, at);
        case kToInt: return Reg::Cast<int32_t, float, kRounded>(as<int32_t>(c.d), a, m, at);
        case kTruncate: return Reg::Truncate<float, RoundMode::CAST_FLOOR>(d, a, m, at);
        case kExpSub: return Reg::ExpSub(d, a, b, m, at);
        case kMulsCast: return Reg::MulsCast(as<half>(c.d), a, float(n), m, at);
        case kMull: return Reg::Mull(id, as<uint32_t>((c.d + 1) % 6), ia, ib, m, at);
        case kCarry: return Reg::Add(md, id, ia, ib, m, at);
        case kPack: return Reg::Pack<uint16_t, uint32_t, HighLowPart::HIGHEST>(as<uint16_t>(c.d), ia, at);
        case kUnPack: return Reg::UnPack<uint32_t, uint16_t, HighLowPart::HIGHEST>(id, as<uint16_t>(c.a), at);
        case kShuffle: return Reg::Gather(d, a, ib, at);
        case kLongSum:
            Reg::UnPack(longs, as<int32_t>(c.a), at);
            Reg::Adds(longs, longs, n, m, at);
            return Reg::Pack(id, longs, at);
        case kMaskAnd: return Reg::And(md, ma, masks[c.b % 4], m, at);
        case kMaskNot: return Reg::Not(md, ma, m, at);
        case kMaskPack: return Reg::Pack<HighLowPart::HIGHEST>(md, m, at);
        case kMaskUnPack: return Reg::UnPack(md, m, at);
        case kMaskInterleave: return Reg::Interleave<float>(md, md2, ma, m, at);
        case kMaskDeInterleave: return Reg::DeInterleave<float>(md, md2, ma, m, at);
        }
    }

    void indices(RegTensor<uint32_t>& index, RegTensor<uint32_t>& from, ascdiff::Site at)
    {
        Reg::ShiftRights(index, from, 26, CreateMask<uint32_t>(at), at);
    }

    // A loop or a scope holds the `a` calls that follow it, and a loop runs `base` times.
    void run(const Call* c, const Call* end, int i, int j)
    {
        for (; c < end; ++c) {
            ascdiff::Site at;
            at.line = c->line;
            const int n = c->base + c->outer * i + c->inner * j;
            if (c->op == kScope) {
                __VEC_SCOPE__ { run(c + 1, c + 1 + c->a, 0, 0); }
            } else if (c->op == kLoop) {
                for (int round = 0; round < c->base; ++round) run(c + 1, c + 1 + c->a, j, round);
            } else if (c->type == 0) {
                typed<float>(*c, n, at);
            } else if (c->type == 1) {
                typed<half>(*c, n, at);
            } else {
                typed<int32_t>(*c, n, at);
            }
            if (c->op <= kScope) c += c->a;
        }
    }

    uint8_t* ub;
    RegTensor<uint8_t> registers[6];
    MaskReg masks[4];
    AddrReg offset;
    UnalignReg carry;
};

// Six buffers lie end to end. The first two are filled, and the third is half filled.
extern "C" __global__ __aicore__ void entry(GM_ADDR x, GM_ADDR y, Program program)
{
    GlobalTensor<uint8_t> xGm;
    xGm.SetGlobalBuffer(x);
    Machine machine;
    for (int i = 5; i >= 0; --i) {
        LocalTensor<uint8_t> buffer(TPosition::VECCALC, i * kBytes, kBytes);
        if (i < 3) DataCopy(buffer, xGm[i * kBytes], i < 2 ? kBytes : kBytes / 2 - 32);
        machine.ub = (uint8_t*)buffer.GetPhyAddr();
        if (i == 1 && program.is_unordered) PipeBarrier<PIPE_ALL>();
    }
    if (program.is_aliased) LocalTensor<uint8_t>(TPosition::VECCALC, 3 * kBytes + 1024, kBytes).GetPhyAddr();
    if (!program.is_unordered) PipeBarrier<PIPE_ALL>();
    const Call* calls = reinterpret_cast<const Call*>(program.words);
    machine.run(calls, calls + program.length, 0, 0);
}
