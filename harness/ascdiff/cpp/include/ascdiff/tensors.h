// Tensors are views: making one is arithmetic on addresses, and no call.
#pragma once

#include "elements.h"
#include "shape_info.h"

namespace ascdiff {
template <typename T> inline constexpr uint64_t kBits = 8 * sizeof(T);
template <> inline constexpr uint64_t kBits<AscendC::int4b_t> = 4;
template <> inline constexpr uint64_t kBits<float4_e2m1x2_t> = 4;
template <> inline constexpr uint64_t kBits<float4_e1m2x2_t> = 4;

template <typename T> ASCDIFF_UNCHECKED constexpr uint64_t bytes_of(uint64_t count)
{
    return kBits<T> == 4 ? count / 2 : count * sizeof(T);
}

// What `tensor(i)` gives. The kernel makes the access itself, and auto-sync covers it.
template <typename T> ASCDIFF_UNCHECKED T& element(T* address)
{
    mark_element(uint64_t(address), sizeof(T));
    return *address;
}

// What an operator on tensors gives: a call that still lacks its destination.
template <typename Store> struct Expression { Store store; };
}  // namespace ascdiff

namespace AscendC {

ASCDIFF_ENUM(TPosition, GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = 11, SPM,
             SHM = 12, TSCM, C2PIPE2GM, C2PIPE2LOCAL, MAX)
using QuePosition = TPosition;
enum class Hardware { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };
enum class CacheMode { CACHE_MODE_DISABLE, CACHE_MODE_NORMAL, CACHE_MODE_LAST, CACHE_MODE_PERSISTENT };
enum class CacheRwMode { READ = 1, WRITE, RW };

template <typename T> class LocalTensor {
public:
    using PrimType = T;

    LocalTensor() = default;
    LocalTensor(TPosition position, ascdiff::Int address, ascdiff::Int count, ascdiff::Site at = {})
        : LocalTensor(ascdiff::ask<LocalTensor>(at, "PlaceTensor", address, ascdiff::bytes_of<T>(count.value)))
    {
        position_ = position;
    }
    ASCDIFF_UNCHECKED static LocalTensor FromReply(const int64_t* words)
    {
        LocalTensor tensor;
        tensor.address_ = words[0], tensor.nbytes_ = words[1], tensor.origin_ = words[2];
        return tensor;
    }
    // The same tensor, as a queue or a buffer of that position hands it out.
    ASCDIFF_UNCHECKED LocalTensor At(TPosition position) const
    {
        LocalTensor tensor = *this;
        tensor.position_ = position;
        return tensor;
    }

    template <typename Store> void operator=(const ascdiff::Expression<Store>& result) const { result.store(*this); }

    // The device keeps address and length in 32 bits, so an offset that wrapped still steps back.
    ASCDIFF_UNCHECKED LocalTensor operator[](uint32_t offset) const
    {
        LocalTensor view = *this;
        view.address_ = int32_t(address_ + ascdiff::bytes_of<T>(offset));
        view.nbytes_ = int32_t(nbytes_ - ascdiff::bytes_of<T>(offset));
        return view;
    }
    template <typename U> LocalTensor<U> ReinterpretCast() const
    {
        LocalTensor<U> view;
        view.address_ = address_;
        view.nbytes_ = nbytes_;
        view.origin_ = origin_;
        view.position_ = position_;
        return view;
    }
    int32_t GetPosition() const { return int32_t(position_); }
    void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
    ShapeInfo GetShapeInfo() const { return shape_; }
    uint32_t GetSize() const { return uint32_t(nbytes_) * 8ULL / ascdiff::kBits<T>; }
    uint32_t GetLength() const { return nbytes_; }
    void SetSize(uint32_t count) { nbytes_ = int32_t(ascdiff::bytes_of<T>(count)); }
    void SetBufferLen(uint32_t nbytes) { nbytes_ = int32_t(nbytes); }
    uint64_t GetPhyAddr(uint32_t offset = 0) const { return ascdiff::place().ub + (*this)[offset].address_; }

    ASCDIFF_UNCHECKED T GetValue(ascdiff::Int index, ascdiff::Site at = {}) const
    {
        return *static_cast<const T*>(ascdiff::get_local(at, ascdiff::DType<T>::kElement, index, address_, nbytes_, origin_));
    }
    template <typename U> ASCDIFF_UNCHECKED void SetValue(ascdiff::Int index, U value, ascdiff::Site at = {}) const
    {
        const T element = T(value);
        ascdiff::set_local(at, ascdiff::DType<T>::kElement, index, address_, nbytes_, origin_, &element);
    }
    T& operator()(uint32_t index) const { return ascdiff::element(reinterpret_cast<T*>(GetPhyAddr(index))); }

    ASCDIFF_FIELDS("LocalTensor", address_, nbytes_, ascdiff::dtype<T>, origin_)

    // A tensor that was never given memory belongs to no allocation.
    int64_t address_ = -1, nbytes_ = 0, origin_ = -1;
    TPosition position_ = TPosition::VECCALC;
    ShapeInfo shape_;
};

template <typename T> class GlobalTensor {
public:
    using PrimType = T;

    // As on the device, this form leaves the size as it was, and so does an offset.
    void SetGlobalBuffer(T* buffer) { address_ = origin_ = uint64_t(buffer); }
    void SetGlobalBuffer(T* buffer, uint64_t count)
    {
        SetGlobalBuffer(buffer);
        count_ = count;
        has_count_ = true;
    }
    ASCDIFF_UNCHECKED GlobalTensor operator[](uint64_t offset) const
    {
        GlobalTensor view = *this;
        view.address_ += ascdiff::bytes_of<T>(offset);
        return view;
    }
    template <typename U> GlobalTensor<U> ReinterpretCast() const
    {
        GlobalTensor<U> view;
        view.address_ = address_;
        view.origin_ = origin_;
        view.count_ = count_ * ascdiff::kBits<T> / ascdiff::kBits<U>;
        view.has_count_ = has_count_;
        return view;
    }
    uint64_t GetSize(ascdiff::Site at = {}) const
    {
        return has_count_ ? count_ : ascdiff::ask<uint64_t>(at, "read_unset_size");
    }
    const T* GetPhyAddr() const { return GetPhyAddr(0); }
    T* GetPhyAddr(uint64_t offset) const { return reinterpret_cast<T*>((*this)[offset].address_); }
    void SetShapeInfo(const ShapeInfo& shape) { shape_ = shape; }
    ShapeInfo GetShapeInfo() const { return shape_; }
    template <CacheRwMode = CacheRwMode::RW> void SetL2CacheHint(CacheMode) {}

    ASCDIFF_UNCHECKED T GetValue(ascdiff::Int index, ascdiff::Site at = {}) const
    {
        return *static_cast<const T*>(ascdiff::get_global(at, ascdiff::DType<T>::kElement, index, address_, origin_));
    }
    ASCDIFF_UNCHECKED void SetValue(ascdiff::Int index, T value, ascdiff::Site at = {}) const
    {
        ascdiff::set_global(at, ascdiff::DType<T>::kElement, index, address_, origin_, &value);
    }
    T& operator()(uint64_t index) const { return ascdiff::element(GetPhyAddr(index)); }

    ASCDIFF_FIELDS("GlobalTensor", address_, ascdiff::dtype<T>, origin_)

    uint64_t address_ = 0, origin_ = 0, count_ = 0;
    bool has_count_ = false;
    ShapeInfo shape_;
};

template <Hardware hardware = Hardware::UB> class LocalMemAllocator {
    static_assert(hardware == Hardware::UB, "only the Unified Buffer is emulated");

public:
    uint32_t GetCurAddr() const { return next_; }
    template <typename T> LocalTensor<T> Alloc(ascdiff::Int count, ascdiff::Site at = {})
    {
        LocalTensor<T> tensor(TPosition::VECCALC, next_, count, at);
        next_ += ascdiff::bytes_of<T>(count.value);
        return tensor;
    }
    template <typename T, uint32_t count> LocalTensor<T> Alloc(ascdiff::Site at = {}) { return Alloc<T>(count, at); }
    template <TPosition, typename T> LocalTensor<T> Alloc(ascdiff::Int count, ascdiff::Site at = {})
    {
        return Alloc<T>(count, at);
    }
    template <TPosition, typename T, uint32_t count> LocalTensor<T> Alloc(ascdiff::Site at = {})
    {
        return Alloc<T>(count, at);
    }

private:
    uint32_t next_ = 0;
};

}  // namespace AscendC
