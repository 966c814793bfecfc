// Loads and stores between registers and the Unified Buffer. Each has an older name too.
#pragma once

#include "register_lanes.h"

namespace AscendC {
namespace Reg {

ASCDIFF_ENUM(LoadDist, DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8 = 6, DIST_US_B16, DIST_DS_B8,
             DIST_DS_B16, DIST_BDINTLV, DIST_DINTLV_B8, DIST_DINTLV_B16, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_BLK,
             DIST_E2B_B16, DIST_E2B_B32, DIST_UNPACK_B32, DIST_DINTLV_B32, DIST_UNPACK4_B8, DIST_SPLT4CHN_B8,
             DIST_SPLT2CHN_B8, DIST_SPLT2CHN_B16)
ASCDIFF_ENUM(StoreDist, DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32, DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16,
             DIST_FIRST_ELEMENT_B32, DIST_PACK_B16, DIST_PACK_B32, DIST_INTLV_B8, DIST_INTLV_B16, DIST_PACK_B64,
             DIST_INTLV_B32, DIST_PACK4_B32, DIST_MRG4CHN_B8, DIST_MRG2CHN_B8, DIST_MRG2CHN_B16, DIST_NORM)
enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };
enum class PostLiteral { POST_MODE_NORMAL, POST_MODE_UPDATE };
enum class DataCopyMode { DATA_BLOCK_COPY };

}  // namespace Reg
}  // namespace AscendC

namespace ascdiff {

using AscendC::Reg::LoadDist, AscendC::Reg::MaskDist, AscendC::Reg::MaskReg, AscendC::Reg::StoreDist;

constexpr bool deals_out(LoadDist dist)
{
    return dist == LoadDist::DIST_DINTLV_B8 || dist == LoadDist::DIST_DINTLV_B16 || dist == LoadDist::DIST_DINTLV_B32;
}

constexpr bool weaves(StoreDist dist)
{
    return dist == StoreDist::DIST_INTLV_B8 || dist == StoreDist::DIST_INTLV_B16 || dist == StoreDist::DIST_INTLV_B32;
}

template <LoadDist dist, typename T, typename R, typename Offset>
ASCDIFF_UNCHECKED void load(R& dst, T* address, const Offset& offset, const Site& at)
{
    static_assert(!deals_out(dist), "this distribution fills two registers");
    static_assert(R::REG_NUM == 1 || dist == LoadDist::DIST_NORM, "RegTraitNumTwo takes only DIST_NORM");
    assign(into(dst), at, "Reg::LoadAlign", dtype<T>, address, offset, R::REG_NUM == 1 ? dist : LoadDist::DIST_DINTLV_B32);
}

template <LoadDist dist, typename T, typename R, typename Offset>
void load(R& dst0, R& dst1, T* address, const Offset& offset, const Site& at)
{
    static_assert(deals_out(dist) && R::REG_NUM == 1, "two single registers take a DIST_DINTLV");
    assign(into(dst0, dst1), at, "Reg::LoadAlign", dtype<T>, address, offset, dist);
}

template <StoreDist dist, typename T, typename R, typename Offset>
ASCDIFF_UNCHECKED void store(T* address, R& src, const Offset& offset, const MaskReg& mask, const Site& at)
{
    static_assert(!weaves(dist), "this distribution takes two registers");
    static_assert(R::REG_NUM == 1 || dist == StoreDist::DIST_NORM || dist == StoreDist::DIST_NORM_B32,
                  "RegTraitNumTwo is emulated only with DIST_NORM");
    if constexpr (R::REG_NUM == 1) call(at, "Reg::StoreAlign", dtype<T>, address, src, offset, mask, dist);
    else call(at, "Reg::StoreAlign", dtype<T>, address, src, offset, mask, "RegTraitNumTwo");
}

template <typename R> struct Both {
    void Forward() const { emit(kTuple, nullptr, 2), first.Forward(), second.Forward(); }
    const R &first, &second;
};

template <StoreDist dist, typename T, typename R, typename Offset>
void store(T* address, R& src0, R& src1, const Offset& offset, const MaskReg& mask, const Site& at)
{
    static_assert(weaves(dist) && R::REG_NUM == 1, "two single registers take a DIST_INTLV");
    call(at, "Reg::StoreAlign", dtype<T>, address, Both<R>{src0, src1}, offset, mask, dist);
}

template <MaskDist dist, typename Offset> void load_mask(MaskReg& dst, const void* address, const Offset& offset, const Site& at)
{
    constexpr const char* names[] = {"DIST_NORM", "DIST_US", "DIST_DS"};
    assign({dst}, at, "Reg::LoadAlign<MaskDist>", address, offset, names[int(dist)]);
}

template <MaskDist dist, typename Offset> void store_mask(const void* address, MaskReg& src, const Offset& offset, const Site& at)
{
    static_assert(dist != MaskDist::DIST_DS, "a mask is stored with DIST_NORM or DIST_PACK");
    call(at, "Reg::StoreAlign<MaskDist>", address, src, offset, dist == MaskDist::DIST_NORM ? "DIST_NORM" : "DIST_PACK");
}

template <typename T> ASCDIFF_UNCHECKED void advance(T*& address, int64_t bytes)
{
    address = reinterpret_cast<T*>(uint64_t(address) + bytes);
}

}  // namespace ascdiff

namespace AscendC {
namespace Reg {

#define ASCDIFF_AT ascdiff::Site at = {}
#define ASCDIFF_STEP(bytes)                                                                                 \
    static_assert(post == PostLiteral::POST_MODE_UPDATE, "on the 950 this form always moves its pointer");  \
    ascdiff::advance(address, bytes);
#define ASCDIFF_ELEMENTS ASCDIFF_STEP(step * int64_t(sizeof(T)))
#define ASCDIFF_IS_REGISTER typename R, typename = typename R::ActualT

#define ASCDIFF_ALIGNED(Load, Store)                                                                        \
    template <typename T, LoadDist dist = LoadDist::DIST_NORM, ASCDIFF_IS_REGISTER>                         \
    ASCDIFF_UNCHECKED void Load(R& dst, T* address, ASCDIFF_AT) { ascdiff::load<dist>(dst, address, 0, at); } \
    template <typename T, LoadDist dist = LoadDist::DIST_NORM, ASCDIFF_IS_REGISTER>                         \
    ASCDIFF_UNCHECKED void Load(R& dst, T* address, const AddrReg& offset, ASCDIFF_AT)                      \
    { ascdiff::load<dist>(dst, address, offset, at); }                                                      \
    template <typename T, PostLiteral post, LoadDist dist = LoadDist::DIST_NORM, ASCDIFF_IS_REGISTER>       \
    ASCDIFF_UNCHECKED void Load(R& dst, T*& address, int32_t step, ASCDIFF_AT)                              \
    { ascdiff::load<dist>(dst, address, 0, at); ASCDIFF_ELEMENTS }                                          \
    template <typename T, LoadDist dist, typename R> void Load(R& dst0, R& dst1, T* address, ASCDIFF_AT)    \
    { ascdiff::load<dist>(dst0, dst1, address, 0, at); }                                                    \
    template <typename T, LoadDist dist, typename R>                                                        \
    void Load(R& dst0, R& dst1, T* address, const AddrReg& offset, ASCDIFF_AT)                              \
    { ascdiff::load<dist>(dst0, dst1, address, offset, at); }                                               \
    template <typename T, PostLiteral post, LoadDist dist, typename R>                                      \
    void Load(R& dst0, R& dst1, T*& address, int32_t step, ASCDIFF_AT)                                      \
    { ascdiff::load<dist>(dst0, dst1, address, 0, at); ASCDIFF_ELEMENTS }                                   \
                                                                                                            \
    template <typename T, StoreDist dist = StoreDist::DIST_NORM, ASCDIFF_IS_REGISTER>                       \
    ASCDIFF_UNCHECKED void Store(T* address, R& src, const MaskReg& mask, ASCDIFF_AT)                       \
    { ascdiff::store<dist>(address, src, 0, mask, at); }                                                    \
    template <typename T, StoreDist dist = StoreDist::DIST_NORM, typename R>                                \
    ASCDIFF_UNCHECKED void Store(T* address, R& src, const AddrReg& offset, const MaskReg& mask, ASCDIFF_AT) \
    { ascdiff::store<dist>(address, src, offset, mask, at); }                                               \
    template <typename T, PostLiteral post, StoreDist dist = StoreDist::DIST_NORM, typename R>              \
    ASCDIFF_UNCHECKED void Store(T*& address, R& src, int32_t step, const MaskReg& mask, ASCDIFF_AT)        \
    { ascdiff::store<dist>(address, src, 0, mask, at); ASCDIFF_ELEMENTS }                                   \
    template <typename T, StoreDist dist, typename R>                                                       \
    void Store(T* address, R& src0, R& src1, const MaskReg& mask, ASCDIFF_AT)                               \
    { ascdiff::store<dist>(address, src0, src1, 0, mask, at); }                                             \
    template <typename T, StoreDist dist, typename R>                                                       \
    void Store(T* address, R& src0, R& src1, const AddrReg& offset, const MaskReg& mask, ASCDIFF_AT)        \
    { ascdiff::store<dist>(address, src0, src1, offset, mask, at); }                                        \
                                                                                                            \
    template <typename T, DataCopyMode, typename R>                                                         \
    void Load(R& dst, T* address, ascdiff::Int stride, const MaskReg& mask, ASCDIFF_AT)                     \
    { ascdiff::assign(ascdiff::into(dst), at, "Reg::LoadAlign<DataCopyMode>", ascdiff::dtype<T>, address, 0, stride, mask); } \
    template <typename T, DataCopyMode, PostLiteral post, typename R>                                       \
    void Load(R& dst, T*& address, ascdiff::Int stride, uint32_t blocks, const MaskReg& mask, ASCDIFF_AT)   \
    {                                                                                                       \
        constexpr bool moves = post == PostLiteral::POST_MODE_UPDATE;                                       \
        ascdiff::assign(ascdiff::into(dst), at, "Reg::LoadAlign<DataCopyMode>", ascdiff::dtype<T>, address, \
                        moves ? 0 : blocks, stride, mask);                                                  \
        if (moves) ascdiff::advance(address, int32_t(32 * blocks));                                         \
    }                                                                                                       \
    template <typename T, DataCopyMode, typename R>                                                         \
    void Store(T* address, R& src, ascdiff::Int stride, const MaskReg& mask, ASCDIFF_AT)                    \
    { ascdiff::call(at, "Reg::StoreAlign<DataCopyMode>", ascdiff::dtype<T>, address, src, 0, stride, mask); } \
    template <typename T, DataCopyMode, PostLiteral post, typename R>                                       \
    void Store(T*& address, R& src, ascdiff::Int stride, uint32_t blocks, const MaskReg& mask, ASCDIFF_AT)  \
    {                                                                                                       \
        constexpr bool moves = post == PostLiteral::POST_MODE_UPDATE;                                       \
        ascdiff::call(at, "Reg::StoreAlign<DataCopyMode>", ascdiff::dtype<T>, address, src, moves ? 0 : blocks, \
                      stride, mask);                                                                        \
        if (moves) ascdiff::advance(address, int32_t(32 * blocks));                                         \
    }                                                                                                       \
                                                                                                            \
    template <typename T, MaskDist dist = MaskDist::DIST_NORM> void Load(MaskReg& dst, T* address, ASCDIFF_AT) \
    { ascdiff::load_mask<dist>(dst, address, 0, at); }                                                      \
    template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                              \
    void Load(MaskReg& dst, T* address, const AddrReg& offset, ASCDIFF_AT)                                  \
    { ascdiff::load_mask<dist>(dst, address, offset, at); }                                                 \
    template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                            \
    void Load(MaskReg& dst, T*& address, int32_t bytes, ASCDIFF_AT)                                         \
    { ascdiff::load_mask<dist>(dst, address, 0, at); ASCDIFF_STEP(bytes) }                                  \
    template <typename T, MaskDist dist = MaskDist::DIST_NORM> void Store(T* address, MaskReg& src, ASCDIFF_AT) \
    { ascdiff::store_mask<dist>(address, src, 0, at); }                                                     \
    template <typename T, MaskDist dist = MaskDist::DIST_NORM>                                              \
    void Store(T* address, MaskReg& src, const AddrReg& offset, ASCDIFF_AT)                                 \
    { ascdiff::store_mask<dist>(address, src, offset, at); }                                                \
    template <typename T, PostLiteral post, MaskDist dist = MaskDist::DIST_NORM>                            \
    void Store(T*& address, MaskReg& src, int32_t bytes, ASCDIFF_AT)                                        \
    { ascdiff::store_mask<dist>(address, src, 0, at); ASCDIFF_STEP(bytes) }
ASCDIFF_ALIGNED(LoadAlign, StoreAlign)
ASCDIFF_ALIGNED(DataCopy, DataCopy)
#undef ASCDIFF_ALIGNED

// Two registers go as two single ones, with their words dealt out or woven on the way.
#define ASCDIFF_UNALIGNED(Pre, Load, Store, Post)                                                           \
    template <typename T> ASCDIFF_UNCHECKED void Pre(UnalignReg& carry, T* address, ASCDIFF_AT)             \
    { ascdiff::assign({carry}, at, "Reg::LoadUnAlignPre", ascdiff::dtype<T>, address); }                    \
    template <typename T, PostLiteral post = PostLiteral::POST_MODE_UPDATE, typename R>                     \
    ASCDIFF_UNCHECKED void Load(R& dst, UnalignReg& carry, T*& address, ascdiff::Int count, ASCDIFF_AT)     \
    {                                                                                                       \
        const int64_t step = count.value;                                                                   \
        if constexpr (R::REG_NUM == 1) {                                                                    \
            ascdiff::assign({dst.reg[0], carry}, at, "Reg::LoadUnAlign", ascdiff::dtype<T>, carry, address, count); \
        } else {                                                                                            \
            RegTensor<uint32_t> first, second;                                                              \
            ascdiff::assign({first.reg[0], carry}, at, "Reg::LoadUnAlign", ascdiff::dtype<T>, carry, address, 32); \
            ascdiff::assign({second.reg[0], carry}, at, "Reg::LoadUnAlign", ascdiff::dtype<T>, carry, address + 32, 0); \
            ascdiff::assign(ascdiff::into(dst), at, "Reg::DeInterleave", ascdiff::dtype<uint32_t>, first, second); \
            Pre(carry, address + step, at);                                                                 \
        }                                                                                                   \
        ASCDIFF_ELEMENTS                                                                                    \
    }                                                                                                       \
    template <typename T> void Pre(UnalignReg& carry, T* address, const AddrReg& offset, ASCDIFF_AT)        \
    { ascdiff::assign({carry}, at, "Reg::LoadUnAlignPre<AddrReg>", ascdiff::dtype<T>, address, offset); }   \
    template <typename T, typename R>                                                                       \
    void Load(R& dst, UnalignReg& carry, T* address, const AddrReg& offset, uint32_t, ASCDIFF_AT)           \
    {                                                                                                       \
        static_assert(R::REG_NUM == 1, "RegTraitNumTwo takes no address register");                         \
        ascdiff::assign({dst.reg[0], carry}, at, "Reg::LoadUnAlign<AddrReg>", ascdiff::dtype<T>, carry, address, offset);\
    }                                                                                                       \
    template <typename T, typename R> void Load(R& dst, UnalignReg& carry, T* address, ASCDIFF_AT)          \
    { Load(dst, carry, address, 256 / sizeof(T), at); }                                                     \
    template <typename T, PostLiteral post = PostLiteral::POST_MODE_UPDATE, typename R>                     \
    ASCDIFF_UNCHECKED void Store(T*& address, R& src, UnalignReg& carry, ascdiff::Int count, ASCDIFF_AT)    \
    {                                                                                                       \
        const int64_t step = count.value;                                                                   \
        if constexpr (R::REG_NUM == 1) {                                                                    \
            ascdiff::assign({carry}, at, "Reg::StoreUnAlign", ascdiff::dtype<T>, address, src, carry, count); \
            ASCDIFF_ELEMENTS                                                                                \
        } else {                                                                                            \
            RegTensor<uint32_t> first, second;                                                              \
            ascdiff::assign(ascdiff::into(first, second), at, "Reg::Interleave", ascdiff::dtype<uint32_t>,  \
                            src.reg[0], src.reg[1]);                                                        \
            Store<T, post>(address, first, carry, step < 32 ? step : 32, at);                               \
            Store<T, post>(address, second, carry, step < 32 ? 0 : step - 32, at);                          \
        }                                                                                                   \
    }                                                                                                       \
    template <typename T> void Store(T*& address, MaskReg& src, UnalignReg& carry, ASCDIFF_AT)              \
    {                                                                                                       \
        ascdiff::assign({carry}, at, "Reg::StoreUnAlign<MaskReg>", ascdiff::dtype<T>, address, src, carry); \
        ascdiff::advance(address, 32 / sizeof(T));                                                          \
    }                                                                                                       \
    template <typename T, PostLiteral post = PostLiteral::POST_MODE_UPDATE, ASCDIFF_IS_REGISTER>            \
    void Store(T* base, R& src, UnalignReg& carry, ASCDIFF_AT)                                              \
    {                                                                                                       \
        static_assert(post == PostLiteral::POST_MODE_UPDATE, "only a store that moves AR on is emulated");  \
        ascdiff::assign({carry}, at, "Reg::StoreUnAlign<AR>", ascdiff::dtype<T>, base, src, carry);         \
    }                                                                                                       \
    template <typename T> void Post(T* base, UnalignReg& carry, ASCDIFF_AT)                                 \
    { ascdiff::assign({carry}, at, "Reg::StoreUnAlignPost<AR>", ascdiff::dtype<T>, base, carry); }          \
    template <typename T, PostLiteral post = PostLiteral::POST_MODE_UPDATE>                                 \
    ASCDIFF_UNCHECKED void Post(T*& address, UnalignReg& carry, int32_t step, ASCDIFF_AT)                   \
    {                                                                                                       \
        ascdiff::assign({carry}, at, "Reg::StoreUnAlignPost", ascdiff::dtype<T>, address, carry);           \
        if (post == PostLiteral::POST_MODE_UPDATE) ascdiff::advance(address, step * int64_t(sizeof(T)));    \
    }
ASCDIFF_UNALIGNED(LoadUnAlignPre, LoadUnAlign, StoreUnAlign, StoreUnAlignPost)
ASCDIFF_UNALIGNED(DataCopyUnAlignPre, DataCopyUnAlign, DataCopyUnAlign, DataCopyUnAlignPost)
#undef ASCDIFF_UNALIGNED

template <typename T, typename R> void Load(R& dst, T* address, ASCDIFF_AT)
{
    UnalignReg carry;
    LoadUnAlignPre(carry, address, at);
    LoadUnAlign(dst, carry, address, at);
}

template <typename T, typename R> void Store(T* address, R& src, ascdiff::Int count, ASCDIFF_AT)
{
    UnalignReg carry;
    StoreUnAlign(address, src, carry, count, at);
    StoreUnAlignPost(address, carry, 0, at);
}

template <typename T, typename R> void Store(T* address, R& src, ASCDIFF_AT)
{
    Store(address, src, R::REG_NUM * 256 / sizeof(T), at);
}

#define ASCDIFF_INDEXED(Gather, Scatter)                                                                    \
    template <typename T = DefaultType, typename Stored, typename U = DefaultType, typename R, typename I>  \
    void Gather(R& dst, Stored* address, I& index, const MaskReg& mask, ASCDIFF_AT)                         \
    {                                                                                                       \
        ascdiff::assign(ascdiff::into(dst), at, "Reg::DataCopyGather", ASCDIFF_LANE, ascdiff::dtype<Stored>, address, \
                        ascdiff::dtype<ascdiff::Lane<U, I>>, index, mask, R::REG_NUM);                      \
    }                                                                                                       \
    template <typename T, typename U = DefaultType, typename R, typename I>                                 \
    ASCDIFF_UNCHECKED void Scatter(T* address, R& src, I& index, const MaskReg& mask, ASCDIFF_AT)           \
    {                                                                                                       \
        if constexpr (sizeof(T) < 8) ascdiff::call(at, "Reg::Scatter", ascdiff::dtype<T>, address, src, index, mask); \
        else ascdiff::call(at, "Reg::Scatter<b64>", ascdiff::dtype<T>, address, src,                        \
                           ascdiff::dtype<ascdiff::Lane<U, I>>, index, mask);                               \
    }
ASCDIFF_INDEXED(Gather, Scatter)
ASCDIFF_INDEXED(DataCopyGather, DataCopyScatter)
#undef ASCDIFF_INDEXED
#undef ASCDIFF_IS_REGISTER
#undef ASCDIFF_ELEMENTS
#undef ASCDIFF_STEP
#undef ASCDIFF_AT

}  // namespace Reg
}  // namespace AscendC
