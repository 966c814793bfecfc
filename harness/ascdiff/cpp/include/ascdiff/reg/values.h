// The kinds of register.
#pragma once

#include "../elements.h"

namespace ascdiff {

// A register call's first template argument may be left out, in favour of the register's own type.
struct DefaultType {};
template <typename T, typename Register>
using Lane = std::conditional_t<std::is_same_v<T, DefaultType>, typename Register::ActualT, T>;

// Where a call's results go: a slot for each register of each destination.
template <typename R> ASCDIFF_UNCHECKED Results into(R& dst)
{
    if constexpr (R::REG_NUM == 1) return {dst.reg[0]};
    else return {dst.reg[0], dst.reg[1]};
}

template <typename R> ASCDIFF_UNCHECKED Results into(R& dst0, R& dst1)
{
    if constexpr (R::REG_NUM == 1) return {dst0.reg[0], dst1.reg[0]};
    else return {dst0.reg[0], dst0.reg[1], dst1.reg[0], dst1.reg[1]};
}

}  // namespace ascdiff

// The element type of a call whose template parameters are T and R.
#define ASCDIFF_LANE ascdiff::dtype<ascdiff::Lane<T, R>>

namespace AscendC {
namespace Reg {

using ascdiff::DefaultType;

ASCDIFF_ENUM(MaskMergeMode, UNKNOWN, MERGING, ZEROING)
ASCDIFF_ENUM(HighLowPart, LOWEST, HIGHEST)

struct RegTrait { int REG_NUM = 1; };
inline constexpr RegTrait RegTraitNumOne = {1}, RegTraitNumTwo = {2};

// Each begins with a Value, since kernels cast references between them and to their `reg`.
template <typename T, const RegTrait& regTrait = RegTraitNumOne> struct RegTensor {
    using ActualT = T;
    using RegType = ascdiff::Value;
    static constexpr RegTrait trait = regTrait;
    static constexpr int REG_NUM = regTrait.REG_NUM;

    ASCDIFF_UNCHECKED RegTensor() {}
    ASCDIFF_UNCHECKED void Forward() const
    {
        if constexpr (REG_NUM == 1) reg[0].Forward();
        else ascdiff::Items{reg, 2}.Forward();
    }

    RegType reg[REG_NUM];
};
struct MaskReg : ascdiff::Value {};
struct AddrReg : ascdiff::Value {};
struct UnalignReg : ascdiff::Value {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC
