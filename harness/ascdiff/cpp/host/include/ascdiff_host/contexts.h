// The arguments of shape inference and tiling.
//
// An `index` counts the tensors that are present, each member of a list included. A `declared`
// index counts the definition's parameters. Whatever is absent or out of range is null.
#pragma once

#include <cstring>
#include <typeinfo>

#include "attributes.h"

namespace fe {
class PlatFormInfos;
}

namespace gert {

struct AnchorInstanceInfo {
    size_t GetInstanceStart() const { return start; }
    size_t GetInstanceNum() const { return count; }

    size_t start, count;
};

class TilingData {
public:
    TilingData() = default;
    TilingData(const TilingData&) = delete;

    // One block, with the object and then its buffer.
    static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity);
    void Init(size_t capacity, void* data) { capacity_ = capacity, size_ = 0, data_ = data; }
    size_t GetCapacity() const { return capacity_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size);
    void* GetData();
    const void* GetData() const { return data_; }
    // Null if there is no room.
    void* Expand(size_t size);

    template <class T>
    ge::graphStatus Append(const T& value) { return Append(&value, 1); }
    template <class T>
    ge::graphStatus Append(const T* values, size_t count)
    {
        void* place = count <= capacity_ ? Expand(count * sizeof(T)) : nullptr;
        if (place) memcpy(place, values, count * sizeof(T));
        return place ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
    }

    // The buffer as one struct. Until GetData is called, the bytes after it are out of bounds.
    void* as_struct(size_t size, const char* mangled_name);
    const char* struct_name = "";

private:
    size_t capacity_ = 0, size_ = 0, largest_struct_ = 0;
    bool is_raw_ = false;
    void* data_ = nullptr;
};

template <class T>
TilingData& operator<<(TilingData& data, const T& value) { return data.Append(value), data; }

struct Dim3 {
    Dim3(uint32_t x, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
    uint32_t x, y, z;
};

}  // namespace gert

namespace ascdiff {

// The inputs of a call, or its outputs.
struct Tensors {
    const gert::AnchorInstanceInfo* parameter(size_t declared) const;
    // An index that is out of range if there is no such tensor.
    size_t index_of(size_t declared, size_t member = 0) const;
    gert::Tensor* tensor(size_t index) const;
    const gert::CompileTimeTensorDesc* description(size_t index) const;
    const gert::StorageShape* shapes(size_t index) const;
    gert::Shape* origin_shape(size_t index) const;

    std::vector<gert::AnchorInstanceInfo> parameters;
    std::vector<gert::Tensor*> tensors;
    std::vector<gert::CompileTimeTensorDesc*> descriptions;
};

struct TilingResult {
    size_t* workspace_sizes(size_t count);

    gert::TilingData data;
    uint64_t key = 0;
    uint32_t block_dim = 0, schedule_mode = 0, local_memory = 0, aicpu_blocks = 0;
    int32_t condition = 0;
    bool needs_atomic = false;
    gert::Dim3 simt_grid{0, 0, 0}, simt_block{0, 0, 0};
    size_t* workspaces = nullptr;
    size_t workspace_count = 0, most_workspaces = 0;
};

}  // namespace ascdiff

namespace gert {

struct ComputeNodeInfo {
    const char* GetNodeType() const { return name; }
    const char* GetNodeName() const { return name; }
    size_t GetIrInputsNum() const { return inputs.parameters.size(); }
    size_t GetIrOutputsNum() const { return outputs.parameters.size(); }
    size_t GetInputsNum() const { return inputs.tensors.size(); }
    size_t GetOutputsNum() const { return outputs.tensors.size(); }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t declared) const { return inputs.parameter(declared); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t declared) const { return outputs.parameter(declared); }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return inputs.description(index); }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return outputs.description(index); }
    const RuntimeAttrs* GetAttrs() const { return &attributes; }

    const char* name;
    ascdiff::Tensors inputs, outputs;
    RuntimeAttrs attributes;
    Range<Shape>* output_ranges = nullptr;
    int32_t deterministic = 0, deterministic_level = 0;
};

// Every kind of context has these members and no others, since host code casts between the kinds.
struct KernelContext {
    ComputeNodeInfo* node;
    fe::PlatFormInfos* platform;
    void* compile_info;
    ascdiff::TilingResult* result;
};

class ExtendedKernelContext : public KernelContext {
public:
    const ComputeNodeInfo* GetComputeNodeInfo() const { return node; }
    const char* GetNodeType() const { return node->name; }
    const char* GetNodeName() const { return node->name; }
    const char* GetKernelType() const { return node->name; }
    const char* GetKernelName() const { return node->name; }
    const RuntimeAttrs* GetAttrs() const { return &node->attributes; }
    size_t GetComputeNodeInputNum() const { return node->GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return node->GetOutputsNum(); }
    auto GetIrInputInstanceInfo(size_t declared) const { return node->inputs.parameter(declared); }
    auto GetIrOutputInstanceInfo(size_t declared) const { return node->outputs.parameter(declared); }

    auto GetInputDesc(size_t index) const { return node->inputs.description(index); }
    auto GetOutputDesc(size_t index) const { return node->outputs.description(index); }
    auto GetDynamicInputDesc(size_t declared, size_t member) const { return GetInputDesc(input(declared, member)); }
    auto GetOptionalInputDesc(size_t declared) const { return GetInputDesc(input(declared)); }
    auto GetRequiredInputDesc(size_t declared) const { return GetInputDesc(input(declared)); }

    const Tensor* GetInputTensor(size_t index) const { return node->inputs.tensor(index); }
    auto GetDynamicInputTensor(size_t declared, size_t member) const { return GetInputTensor(input(declared, member)); }
    auto GetOptionalInputTensor(size_t declared) const { return GetInputTensor(input(declared)); }
    auto GetRequiredInputTensor(size_t declared) const { return GetInputTensor(input(declared)); }

protected:
    size_t input(size_t declared, size_t member = 0) const { return node->inputs.index_of(declared, member); }
};

class InferShapeContext : public ExtendedKernelContext {
public:
    const Shape* GetInputShape(size_t index) const { return node->inputs.origin_shape(index); }
    auto GetDynamicInputShape(size_t declared, size_t member) const { return GetInputShape(input(declared, member)); }
    auto GetOptionalInputShape(size_t declared) const { return GetInputShape(input(declared)); }
    auto GetRequiredInputShape(size_t declared) const { return GetInputShape(input(declared)); }
    Shape* GetOutputShape(size_t index) { return node->outputs.origin_shape(index); }
};

class TilingParseContext : public ExtendedKernelContext {
public:
    const char* GetCompiledJson() const { return "{}"; }
    template <class T> T* GetCompiledInfo() { return static_cast<T*>(compile_info); }
    fe::PlatFormInfos* GetPlatformInfo() const { return platform; }
};

class TilingContext : public ExtendedKernelContext {
public:
    const StorageShape* GetInputShape(size_t index) const { return node->inputs.shapes(index); }
    const StorageShape* GetOutputShape(size_t index) const { return node->outputs.shapes(index); }
    auto GetDynamicInputShape(size_t declared, size_t member) const { return GetInputShape(input(declared, member)); }
    auto GetOptionalInputShape(size_t declared) const { return GetInputShape(input(declared)); }
    auto GetRequiredInputShape(size_t declared) const { return GetInputShape(input(declared)); }

    const void* GetCompileInfo() const { return compile_info; }
    template <class T> const T* GetCompileInfo() const { return static_cast<const T*>(compile_info); }
    fe::PlatFormInfos* GetPlatformInfo() const { return platform; }
    int32_t GetDeterministic() const { return node->deterministic; }
    int32_t GetDeterministicLevel() const { return node->deterministic_level; }

    TilingData* GetRawTilingData() { return &result->data; }
    template <class T> T* GetTilingData() { return static_cast<T*>(result->data.as_struct(sizeof(T), typeid(T).name())); }
    size_t* GetWorkspaceSizes(size_t count) { return result->workspace_sizes(count); }
    size_t GetWorkspaceNum() const { return result->workspace_count; }

#define ASCDIFF_SETTING(Name, member)                                  \
    ge::graphStatus Set##Name(decltype(result->member) value)          \
    {                                                                  \
        result->member = value;                                        \
        return ge::GRAPH_SUCCESS;                                      \
    }                                                                  \
    auto Get##Name() const { return result->member; }
    ASCDIFF_SETTING(TilingKey, key)
    ASCDIFF_SETTING(BlockDim, block_dim)
    ASCDIFF_SETTING(SimdNumBlocks, block_dim)
    ASCDIFF_SETTING(AicpuBlockDim, aicpu_blocks)
    ASCDIFF_SETTING(AicpuNumBlocks, aicpu_blocks)
    ASCDIFF_SETTING(ScheduleMode, schedule_mode)
    ASCDIFF_SETTING(TilingCond, condition)
    ASCDIFF_SETTING(LocalMemorySize, local_memory)
    ASCDIFF_SETTING(DynUBufSize, local_memory)
    ASCDIFF_SETTING(NeedAtomic, needs_atomic)
#undef ASCDIFF_SETTING
    bool NeedAtomic() const { return result->needs_atomic; }
    ge::graphStatus SetSimtGridDim(const Dim3& size) { return result->simt_grid = size, ge::GRAPH_SUCCESS; }
    ge::graphStatus SetSimtBlockDim(const Dim3& size) { return result->simt_block = size, ge::GRAPH_SUCCESS; }
    const Dim3* GetSimtGridDim() const { return &result->simt_grid; }
    const Dim3* GetSimtBlockDim() const { return &result->simt_block; }

    // Every tensor is contiguous, so none is a view.
#define ASCDIFF_NO_VIEW(Which, ...)                                        \
    bool Which##IsView(__VA_ARGS__) const { return false; }                \
    const Stride* Get##Which##Stride(__VA_ARGS__) const { return nullptr; } \
    int64_t Get##Which##Offset(__VA_ARGS__) const { return -1; }
    ASCDIFF_NO_VIEW(Input, size_t)
    ASCDIFF_NO_VIEW(Output, size_t)
    ASCDIFF_NO_VIEW(OptionalInput, size_t)
    ASCDIFF_NO_VIEW(RequiredInput, size_t)
    ASCDIFF_NO_VIEW(DynamicInput, size_t, size_t)
#undef ASCDIFF_NO_VIEW
};

// Only graphs use this. Functions that take it compile, and are never called.
class InferDataTypeContext : public ExtendedKernelContext {
public:
    ge::DataType GetInputDataType(size_t index) const { return type_of(GetInputDesc(index)); }
    ge::DataType GetDynamicInputDataType(size_t declared, size_t member) const { return GetInputDataType(input(declared, member)); }
    ge::DataType GetOptionalInputDataType(size_t declared) const { return GetInputDataType(input(declared)); }
    ge::DataType GetRequiredInputDataType(size_t declared) const { return GetInputDataType(input(declared)); }
    ge::DataType GetOutputDataType(size_t index) const { return type_of(GetOutputDesc(index)); }
    ge::graphStatus SetOutputDataType(size_t index, ge::DataType type);

private:
    static ge::DataType type_of(const CompileTimeTensorDesc* tensor) { return tensor ? tensor->GetDataType() : ge::DT_UNDEFINED; }
};

// Every input's shape is known, so both ends of its range are that shape.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
    const Range<Shape>* GetInputShapeRange(size_t index) const { return only(node->inputs.origin_shape(index)); }
    auto GetDynamicInputShapeRange(size_t declared, size_t member) const { return GetInputShapeRange(input(declared, member)); }
    auto GetOptionalInputShapeRange(size_t declared) const { return GetInputShapeRange(input(declared)); }
    auto GetRequiredInputShapeRange(size_t declared) const { return GetInputShapeRange(input(declared)); }
    const TensorRange* GetInputTensorRange(size_t index) const { return only(node->inputs.tensor(index)); }
    auto GetDynamicInputTensorRange(size_t declared, size_t member) const { return GetInputTensorRange(input(declared, member)); }
    auto GetOptionalInputTensorRange(size_t declared) const { return GetInputTensorRange(input(declared)); }
    auto GetRequiredInputTensorRange(size_t declared) const { return GetInputTensorRange(input(declared)); }
    Range<Shape>* GetOutputShapeRange(size_t index) { return index < node->GetOutputsNum() ? node->output_ranges + index : nullptr; }

private:
    template <class T> static const Range<T>* only(T* value) { return value ? new Range<T>(value) : nullptr; }
};

}  // namespace gert
