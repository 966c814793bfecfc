// Stands in for upstream's header of this name: which tiles a core writes, and where they lie.
//
// A counts the kept axes outside a tile, B the repeated ones, and U is the axis that tiles cut.
// The cores share one of the three; with cores to spare, each share is split again along B or U.
#pragma once

#include "kernel_operator.h"
#include "op_kernel/math_util.h"
#include "op_kernel/platform_util.h"

namespace BrcTo {

constexpr uint32_t nTwo = 2;

struct AxesLpInfo {
    int64_t aLpCnt, uLpCnt, uLeft;
    int64_t uLpBegIdx, uLpEndIdx;
    int64_t bLpBegIdx, bLpEndIdx;
};

template <typename Tiling>
class BrcToBase {
protected:
    __aicore__ inline void CalcABBaseIdx(const Tiling *t, int64_t core, int64_t &a, int64_t &b)
    {
        a = t->blockAxis == SHARES_A ? core * t->ntcALen : 0;
        b = t->blockAxis == SHARES_B ? core * t->ntcBLen : 0;
    }

    __aicore__ inline void CalcInBlockOffset(const Tiling *t, int64_t core, int64_t &offset)
    {
        offset = t->isUNotB ? FirstAlongU(t, core) * t->uInOffset : 0;
    }

    __aicore__ inline void CalcOutBlockOffset(const Tiling *t, int64_t core, int64_t &offset)
    {
        offset = FirstAlongU(t, core) * t->uOutOffset;
    }

    // The input is dense, so the innermost kept axis's stride serves for them all.
    __aicore__ inline int64_t CalcAInAxesOffset(const Tiling *t, int64_t index)
    {
        return t->aAxesNum == 0 ? 0 : index * t->aAxesParams[t->aAxesNum * A_FIELDS - 2];
    }

    __aicore__ inline int64_t CalcAOutAxesOffset(const Tiling *t, int64_t index)
    {
        return Unravel(index, t->aAxesParams, t->aAxesNum, A_FIELDS);
    }

    __aicore__ inline int64_t CalcBAxesOffset(const Tiling *t, int64_t index)
    {
        return Unravel(index, t->bAxesParams, t->bAxesNum, B_FIELDS);
    }

    __aicore__ inline void CalcAxesLoopInfo(const Tiling *t, int64_t core, AxesLpInfo &loops)
    {
        const bool isLast = core + 1 == t->usedCoreCnt;
        const int64_t alongU = isLast ? t->tcULen : t->ntcULen;
        const int64_t tiles = alongU / t->uLpUnit;
        const int64_t copies = isLast ? t->tcBLen : t->ntcBLen;
        loops = {isLast ? t->tcALen : t->ntcALen, tiles, alongU % t->uLpUnit, 0, tiles, 0, copies};

        const int64_t part = AscendC::GetBlockIdx() / t->usedCoreCnt;
        if (t->doubleMode == SPLITS_B) {
            KeepPart(loops.bLpBegIdx, loops.bLpEndIdx, part, t->dFactor);
        } else if (t->doubleMode == SPLITS_U) {
            KeepPart(loops.uLpBegIdx, loops.uLpEndIdx, part, t->dFactor);
            loops.uLeft = part + 1 == t->dFactor ? t->tcULen % t->uLpUnit : 0;
        }
    }

private:
    static constexpr uint8_t SHARES_A = 0, SHARES_B = 1, SHARES_U = 2;
    static constexpr uint8_t SPLITS_B = 1, SPLITS_U = 2;
    // An axis's record begins with its size, and ends with its stride in the output.
    static constexpr int32_t A_FIELDS = 3, B_FIELDS = 2;

    __aicore__ inline int64_t FirstAlongU(const Tiling *t, int64_t core)
    {
        return t->blockAxis == SHARES_U ? core * t->ntcULen : 0;
    }

    __aicore__ inline int64_t Unravel(int64_t index, const int64_t *records, int32_t axes,
                                      int32_t fields)
    {
        int64_t offset = 0;
        for (int32_t end = axes * fields; end > 0; end -= fields) {
            const int64_t size = records[end - fields];
            offset += index % size * records[end - 1];
            index /= size;
        }
        return offset;
    }

    // Narrows [0, end) to one of its parts. The last takes whatever is left.
    __aicore__ inline void KeepPart(int64_t &begin, int64_t &end, int64_t part, int64_t parts)
    {
        const int64_t each = (end + parts - 1) / parts;
        begin = part * each;
        end = part + 1 == parts ? end : begin + each;
    }
};

}  // namespace BrcTo
