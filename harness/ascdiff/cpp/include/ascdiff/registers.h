// Vector scopes, the kinds of register, and the calls that make masks.
#pragma once

#include "control.h"
#include "elements.h"

namespace ascdiff {

struct VectorScope {
    VectorScope(Site at = {}) : opened(at) { call(at, "Reg::EnterScope"); }
    ~VectorScope() { call(opened, "Reg::ExitScope"); }
    Site opened;
};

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

#define __VEC_SCOPE__ if (ascdiff::VectorScope ascdiff_scope; true)

namespace AscendC {
namespace Reg {

using ascdiff::DefaultType;

ASCDIFF_ENUM(MaskPattern, ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15)
ASCDIFF_ENUM(MaskMergeMode, UNKNOWN, MERGING, ZEROING)
ASCDIFF_ENUM(MemType, VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL)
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

// Two registers have their elements' words apart, and so take the mask of a word.
template <typename T, const RegTrait& trait> using MaskLane = std::conditional_t<trait.REG_NUM == 2 && sizeof(T) == 8, uint32_t, T>;

template <typename T, MaskPattern pattern = MaskPattern::ALL, const RegTrait& trait = RegTraitNumOne>
ASCDIFF_UNCHECKED MaskReg CreateMask(ascdiff::Site at = {})
{
    MaskReg mask;
    ascdiff::assign({mask}, at, "Reg::CreateMask", ascdiff::dtype<MaskLane<T, trait>>, pattern);
    return mask;
}

template <typename T, const RegTrait& trait = RegTraitNumOne>
ASCDIFF_UNCHECKED MaskReg UpdateMask(uint32_t& remaining, ascdiff::Site at = {})
{
    constexpr uint32_t lanes = 256 / sizeof(MaskLane<T, trait>);
    MaskReg mask;
    ascdiff::assign({mask}, at, "Reg::UpdateMask", ascdiff::dtype<MaskLane<T, trait>>, remaining);
    remaining = remaining > lanes ? remaining - lanes : 0;
    return mask;
}

// The first index carries the caller's line, which cannot follow a parameter pack.
struct LoopIndex {
    template <typename T> LoopIndex(T index, ascdiff::Site at = {}) : index(index), at(at) {}
    ascdiff::Int index;
    ascdiff::Site at;
};

template <typename T, typename... Rest>
ASCDIFF_UNCHECKED AddrReg CreateAddrReg(LoopIndex first, Rest... stridesAndIndices)
{
    AddrReg offset;
    ascdiff::assign({offset}, first.at, "Reg::CreateAddrReg", ascdiff::dtype<T>, first.index,
                    ascdiff::Int(stridesAndIndices)...);
    return offset;
}

// A call on masks has a name of its own, and overloads that of the same call on registers.
#define ASCDIFF_MASK_UNARY(Name, Meaning)                                                                   \
    inline void Name(MaskReg& dst, const MaskReg& src, const MaskReg& mask, ascdiff::Site at = {})          \
    { ascdiff::assign({dst}, at, "Reg::" #Meaning, src, mask); }
#define ASCDIFF_MASK_BINARY(Name, Meaning)                                                                  \
    inline void Name(MaskReg& dst, MaskReg& src0, MaskReg& src1, const MaskReg& mask, ascdiff::Site at = {}) \
    { ascdiff::assign({dst}, at, "Reg::" #Meaning, src0, src1, mask); }
#define ASCDIFF_MASK_COPY(Name, Meaning)                                                                    \
    ASCDIFF_MASK_UNARY(Name, Meaning)                                                                       \
    inline void Name(MaskReg& dst, const MaskReg& src, ascdiff::Site at = {})                               \
    { ascdiff::assign({dst}, at, "Reg::" #Meaning, src); }
#define ASCDIFF_MASK_HALF(Name, Meaning)                                                                    \
    template <HighLowPart part = HighLowPart::LOWEST>                                                       \
    void Name(MaskReg& dst, MaskReg& src, ascdiff::Site at = {})                                            \
    { ascdiff::assign({dst}, at, "Reg::" #Meaning, part, src); }
#define ASCDIFF_MASK_DEAL(Name, Meaning)                                                                    \
    template <typename T> void Name(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1, ascdiff::Site at = {}) \
    { ascdiff::assign({dst0, dst1}, at, "Reg::" #Meaning, ascdiff::dtype<T>, src0, src1); }
#define ASCDIFF_BOTH(FORM, Name, Meaning) ASCDIFF_MASK_##FORM(Name, Meaning) ASCDIFF_MASK_##FORM(Meaning, Meaning)
ASCDIFF_BOTH(UNARY, Not, MaskNot) ASCDIFF_BOTH(COPY, Move, MaskMov) ASCDIFF_BOTH(BINARY, Select, MaskSel)
ASCDIFF_BOTH(BINARY, And, MaskAnd) ASCDIFF_BOTH(BINARY, Or, MaskOr) ASCDIFF_BOTH(BINARY, Xor, MaskXor)
ASCDIFF_BOTH(HALF, Pack, MaskPack) ASCDIFF_BOTH(HALF, UnPack, MaskUnPack)
ASCDIFF_BOTH(DEAL, Interleave, MaskInterleave) ASCDIFF_BOTH(DEAL, DeInterleave, MaskDeInterleave)
#undef ASCDIFF_BOTH
#undef ASCDIFF_MASK_UNARY
#undef ASCDIFF_MASK_BINARY
#undef ASCDIFF_MASK_COPY
#undef ASCDIFF_MASK_HALF
#undef ASCDIFF_MASK_DEAL

template <MemType first, MemType second> void LocalMemBar(ascdiff::Site at = {})
{
    ascdiff::call(at, "Reg::LocalMemBar", first, second);
}

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC
