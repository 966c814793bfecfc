// Loads and stores of masks.
#pragma once

#include "transfers.h"

namespace AscendC {
namespace Reg {

enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };

}  // namespace Reg
}  // namespace AscendC

namespace ascdiff {

using AscendC::Reg::MaskDist, AscendC::Reg::MaskReg;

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

}  // namespace ascdiff

namespace AscendC {
namespace Reg {

#define ASCDIFF_MASK_TRANSFERS(Load, Store)                                                                 \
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
ASCDIFF_MASK_TRANSFERS(LoadAlign, StoreAlign)
ASCDIFF_MASK_TRANSFERS(DataCopy, DataCopy)
#undef ASCDIFF_MASK_TRANSFERS

}  // namespace Reg
}  // namespace AscendC
