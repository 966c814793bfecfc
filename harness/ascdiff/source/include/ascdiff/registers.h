// Vector registers, and the calls that load, store and rearrange them.
#pragma once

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

}  // namespace ascdiff

#define __VEC_SCOPE__ if (ascdiff::VectorScope ascdiff_scope; true)

namespace AscendC {
namespace Reg {

using ascdiff::DefaultType;

ASCDIFF_ENUM(MaskPattern, ALL, VL1, VL2, VL3, VL4, VL8, VL16, VL32, VL64, VL128, M3, M4, H, Q, ALLF = 15)
ASCDIFF_ENUM(LoadDist, DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8,
             DIST_DS_B16, DIST_BDINTLV, DIST_DINTLV_B8, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK,
             DIST_E2B_B16, DIST_E2B_B32, DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8, DIST_SPLT4CHN_B8,
             DIST_SPLT2CHN_B8, DIST_SPLT2CHN_B16)
ASCDIFF_ENUM(StoreDist, DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16,
             DIST_FIRST_ELEMENT_B32, DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_PACK_B64,
             DIST_INTLV_B32, DIST_PACK4_B32, DIST_MRG4CHN_B8, DIST_MRG2CHN_B8, DIST_MRG2CHN_B16, DIST_NORM)
ASCDIFF_ENUM(MemType, VEC_STORE, VEC_LOAD, SCALAR_STORE, SCALAR_LOAD, VEC_ALL, SCALAR_ALL)
ASCDIFF_ENUM(HighLowPart, LOWEST, HIGHEST)
ASCDIFF_ENUM(PostLiteral, POST_MODE_NORMAL, POST_MODE_UPDATE)

struct RegTrait { int REG_NUM = 1; };
inline constexpr RegTrait RegTraitNumOne = {1}, RegTraitNumTwo = {2};

// All have one layout, since kernels cast references between them.
template <typename T, const RegTrait& regTrait = RegTraitNumOne> struct RegTensor : ascdiff::Value {
    using ActualT = T;
    static constexpr RegTrait trait = regTrait;
    static constexpr int REG_NUM = regTrait.REG_NUM;
};
struct MaskReg : ascdiff::Value {};
struct AddrReg : ascdiff::Value {};
struct UnalignReg : ascdiff::Value {};
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

template <typename T, MaskPattern pattern = MaskPattern::ALL> MaskReg CreateMask(ascdiff::Site at = {})
{
    MaskReg mask;
    ascdiff::assign({mask}, at, "Reg::CreateMask", ascdiff::dtype<T>, pattern);
    return mask;
}

template <typename T> MaskReg UpdateMask(uint32_t& remaining, ascdiff::Site at = {})
{
    constexpr uint32_t lanes = 256 / sizeof(T);
    MaskReg mask;
    ascdiff::assign({mask}, at, "Reg::UpdateMask", ascdiff::dtype<T>, remaining);
    remaining = remaining > lanes ? remaining - lanes : 0;
    return mask;
}

// The first index carries the caller's line, which cannot follow a parameter pack.
struct LoopIndex {
    template <typename T> LoopIndex(T index, ascdiff::Site at = {}) : index(index), at(at) {}
    ascdiff::Int index;
    ascdiff::Site at;
};

template <typename T, typename... Rest> AddrReg CreateAddrReg(LoopIndex first, Rest... stridesAndIndices)
{
    AddrReg offset;
    ascdiff::assign({offset}, first.at, "Reg::CreateAddrReg", ascdiff::dtype<T>, first.index, stridesAndIndices...);
    return offset;
}

#define ASCDIFF_ALIGNED(Load, Store)                                                                        \
    template <typename T, LoadDist dist = LoadDist::DIST_NORM, typename R>                                  \
    void Load(R& dst, T* address, ascdiff::Site at = {})                                                    \
    { ascdiff::assign({dst}, at, "Reg::LoadAlign", ascdiff::dtype<T>, address, 0, dist); }                  \
    template <typename T, LoadDist dist = LoadDist::DIST_NORM, typename R>                                  \
    void Load(R& dst, T* address, const AddrReg& offset, ascdiff::Site at = {})                             \
    { ascdiff::assign({dst}, at, "Reg::LoadAlign", ascdiff::dtype<T>, address, offset, dist); }             \
    template <typename T, StoreDist dist = StoreDist::DIST_NORM, typename R>                                \
    void Store(T* address, R& src, const MaskReg& mask, ascdiff::Site at = {})                              \
    { ascdiff::call(at, "Reg::StoreAlign", ascdiff::dtype<T>, address, src, 0, mask, dist); }               \
    template <typename T, StoreDist dist = StoreDist::DIST_NORM, typename R>                                \
    void Store(T* address, R& src, const AddrReg& offset, const MaskReg& mask, ascdiff::Site at = {})       \
    { ascdiff::call(at, "Reg::StoreAlign", ascdiff::dtype<T>, address, src, offset, mask, dist); }
ASCDIFF_ALIGNED(LoadAlign, StoreAlign)
ASCDIFF_ALIGNED(DataCopy, DataCopy)
#undef ASCDIFF_ALIGNED

#define ASCDIFF_UNALIGNED(Pre, Load, Store, Post)                                                           \
    template <typename T> void Pre(UnalignReg& carry, T* address, ascdiff::Site at = {})                    \
    { ascdiff::assign({carry}, at, "Reg::LoadUnAlignPre", ascdiff::dtype<T>, address); }                    \
    template <typename T, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, typename R>                     \
    void Load(R& dst, UnalignReg& carry, T*& address, ascdiff::Int step, ascdiff::Site at = {})             \
    {                                                                                                       \
        ascdiff::assign({dst, carry}, at, "Reg::LoadUnAlign", ascdiff::dtype<T>, carry, address, step);     \
        if (mode == PostLiteral::POST_MODE_UPDATE) address += step.value;                                   \
    }                                                                                                       \
    template <typename T, PostLiteral mode = PostLiteral::POST_MODE_UPDATE, typename R>                     \
    void Store(T*& address, R& src, UnalignReg& carry, ascdiff::Int count, ascdiff::Site at = {})           \
    {                                                                                                       \
        ascdiff::assign({carry}, at, "Reg::StoreUnAlign", ascdiff::dtype<T>, address, src, carry, count);   \
        if (mode == PostLiteral::POST_MODE_UPDATE) address += count.value;                                  \
    }                                                                                                       \
    template <typename T, PostLiteral mode = PostLiteral::POST_MODE_UPDATE>                                 \
    void Post(T*& address, UnalignReg& carry, int32_t step, ascdiff::Site at = {})                          \
    {                                                                                                       \
        ascdiff::assign({carry}, at, "Reg::StoreUnAlignPost", ascdiff::dtype<T>, address, carry);           \
        if (mode == PostLiteral::POST_MODE_UPDATE) address += step;                                         \
    }
ASCDIFF_UNALIGNED(LoadUnAlignPre, LoadUnAlign, StoreUnAlign, StoreUnAlignPost)
ASCDIFF_UNALIGNED(DataCopyUnAlignPre, DataCopyUnAlign, DataCopyUnAlign, DataCopyUnAlignPost)
#undef ASCDIFF_UNALIGNED

#define ASCDIFF_SCATTER(Name)                                                                               \
    template <typename T, typename U = DefaultType, typename R, typename I>                                 \
    void Name(T* address, R& src, I& index, const MaskReg& mask, ascdiff::Site at = {})                     \
    { ascdiff::call(at, "Reg::Scatter", ascdiff::dtype<T>, address, src, index, mask); }
ASCDIFF_SCATTER(Scatter)
ASCDIFF_SCATTER(DataCopyScatter)
#undef ASCDIFF_SCATTER

template <typename T = DefaultType, typename U = DefaultType, typename R, typename I>
void Gather(R& dst, R& src, I& index, ascdiff::Site at = {})
{
    ascdiff::assign({dst}, at, "Reg::Gather", ascdiff::dtype<ascdiff::Lane<T, R>>, src, index);
}

template <typename T = DefaultType, typename S, typename R> void Duplicate(R& dst, S scalar, ascdiff::Site at = {})
{
    using Lane = ascdiff::Lane<T, R>;
    ascdiff::assign({dst}, at, "Reg::Duplicate", ascdiff::dtype<Lane>, Lane(scalar));
}

template <typename T = DefaultType, typename S, typename R> void Arange(R& dst, S start, ascdiff::Site at = {})
{
    using Lane = ascdiff::Lane<T, R>;
    ascdiff::assign({dst}, at, "Reg::Arange", ascdiff::dtype<Lane>, Lane(start));
}

#define ASCDIFF_BINARY(Name)                                                                                \
    template <typename T = DefaultType, typename R>                                                         \
    void Name(R& dst, R& src0, R& src1, const MaskReg& mask, ascdiff::Site at = {})                         \
    { ascdiff::assign({dst}, at, "Reg::" #Name, ascdiff::dtype<ascdiff::Lane<T, R>>, src0, src1, mask); }
ASCDIFF_BINARY(Mul) ASCDIFF_BINARY(Sub) ASCDIFF_BINARY(Div)
#undef ASCDIFF_BINARY

template <typename T = DefaultType, typename R>
void Interleave(R& dst0, R& dst1, R& src0, R& src1, ascdiff::Site at = {})
{
    ascdiff::assign({dst0, dst1}, at, "Reg::Interleave", ascdiff::dtype<ascdiff::Lane<T, R>>, src0, src1);
}

template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST,
          typename Wide, typename Narrow>
void UnPack(Wide& dst, Narrow& src, ascdiff::Site at = {})
{
    ascdiff::assign({dst}, at, "Reg::UnPack", ascdiff::dtype<ascdiff::Lane<T, Wide>>,
                    ascdiff::dtype<ascdiff::Lane<U, Narrow>>, src, part);
}

template <MemType first, MemType second> void LocalMemBar(ascdiff::Site at = {})
{
    ascdiff::call(at, "Reg::LocalMemBar", first, second);
}

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC
