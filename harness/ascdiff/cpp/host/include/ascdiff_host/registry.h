// IMPL_OP and its relatives, which register an operator's functions under its name.
#pragma once

#include "contexts.h"

namespace ascdiff {
struct Implementation;
}

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
    using Self = OpImplRegisterV2&;
    using Indices = std::initializer_list<int32_t>;

public:
    using InferShapeKernelFunc = UINT32 (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = UINT32 (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = UINT32 (*)(InferDataTypeContext*);
    using TilingKernelFunc = UINT32 (*)(TilingContext*);
    using TilingParseFunc = UINT32 (*)(TilingParseContext*);
    using KernelFunc = UINT32 (*)(KernelContext*);

    explicit OpImplRegisterV2(const char* name);

    Self InferShape(InferShapeKernelFunc function);
    Self InferShapeRange(InferShapeRangeKernelFunc function);
    Self Tiling(TilingKernelFunc function, size_t size_in_graphs = 0);
    template <class Info>
    Self TilingParse(TilingParseFunc function) { return parse_with(function, []() -> void* { return new Info(); }); }
    template <class Info>
    Self TilingParse(KernelFunc function) { return TilingParse<Info>(reinterpret_cast<TilingParseFunc>(function)); }

    Self InputsDataDependency(Indices inputs);
    Self TilingInputsDataDependency(Indices inputs, std::initializer_list<TilingPlacement> = {}) { return InputsDataDependency(inputs); }
    Self OutputShapeDependOnCompute(Indices outputs);

    // These follow the definition's attributes.
    Self PrivateAttr(const char* name);
    Self PrivateAttr(const char* name, bool value);
    Self PrivateAttr(const char* name, int64_t value);
    Self PrivateAttr(const char* name, float value);
    Self PrivateAttr(const char* name, const char* value);
    Self PrivateAttr(const char* name, const std::vector<int64_t>& values);
    Self PrivateAttr(const char* name, const std::vector<float>& values);

    // The rest matter only in a graph, or in choosing a kernel's binary.
    Self InferDataType(InferDataTypeKernelFunc) { return *this; }
    Self InferOutDataTypeSameWithFirstInput() { return *this; }
    Self HostInputs(Indices) { return *this; }
    Self NullableOutputs(Indices) { return *this; }
    template <class F> Self GenSimplifiedKey(F) { return *this; }
    template <class F> Self InferFormat(F) { return *this; }
    template <class F> Self CheckSupport(F) { return *this; }
    template <class F> Self OpSelectFormat(F) { return *this; }
    template <class F> Self OpExecuteFunc(F) { return *this; }
    template <class F> Self CalcOpParam(F) { return *this; }
    template <class F> Self GenerateTask(F) { return *this; }
    template <class F> Self ExceptionDumpParseFunc(F) { return *this; }

private:
    Self parse_with(TilingParseFunc function, void* (*make_info)());

    ascdiff::Implementation* implementation_;
};

using OpImplKernelRegistry = OpImplRegisterV2;
class InferFormatContext;
class OpCheckContext;

}  // namespace gert

#define IMPL_OP(Name) static gert::OpImplRegisterV2 ASCDIFF_UNIQUE(ascdiff_registered_) = gert::OpImplRegisterV2(#Name)
#define IMPL_OP_INFERSHAPE(Name) IMPL_OP(Name)
#define IMPL_OP_OPTILING(Name) IMPL_OP(Name)
// The same tiling, registered to run on the device as well.
#define DEVICE_IMPL_OP_OPTILING(Name) IMPL_OP(Name##OnDevice)
