// Lists of tensors, which arrive as one table in global memory.
#pragma once

#include "tensors.h"

namespace AscendC {

template <typename T> class TensorDesc {
public:
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
    uint64_t GetDim() const { return rank_; }
    uint64_t GetIndex() const { return index_; }
    uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
    T* GetDataPtr(ascdiff::Site at = {}) const
    {
        return reinterpret_cast<T*>(ascdiff::ask<uint64_t>(at, "ListDataPtr", list_, index_));
    }
    GlobalTensor<T> GetDataObj(ascdiff::Site at = {}) const
    {
        uint64_t count = 1;
        for (uint64_t axis = 0; axis < rank_; ++axis) count *= shape_[axis];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(GetDataPtr(at), count);
        return tensor;
    }

private:
    friend class ListTensorDesc;
    GlobalTensor<uint64_t> list_;
    uint64_t* shape_ = nullptr;
    uint64_t rank_ = 0, index_ = 0;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* table, uint32_t = ~0U, uint32_t = ~0U) { Init(table); }
    void Init(void* table, uint32_t = ~0U, uint32_t = ~0U) { list_.SetGlobalBuffer(static_cast<uint64_t*>(table)); }

    uint32_t GetSize(ascdiff::Site at = {}) const { return ascdiff::ask<uint32_t>(at, "ListSize", list_); }
    template <typename T> T* GetDataPtr(ascdiff::Int index, ascdiff::Site at = {}) const
    {
        return reinterpret_cast<T*>(ascdiff::ask<uint64_t>(at, "ListDataPtr", list_, index));
    }
    template <typename T> void GetDesc(TensorDesc<T>& desc, ascdiff::Int index, ascdiff::Site at = {}) const
    {
        desc.list_ = list_;
        desc.index_ = index.value;
        desc.rank_ = ascdiff::ask<uint64_t>(at, "ListRank", list_);
        for (uint64_t axis = 0; axis < desc.rank_; ++axis) {
            desc.shape_[axis] = ascdiff::ask<uint64_t>(at, "ListDimension", list_, index, axis);
        }
    }

private:
    GlobalTensor<uint64_t> list_;
};

}  // namespace AscendC
