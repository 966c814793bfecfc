// The functions and private attributes that each operator has registered.
#include "driver.h"

namespace ascdiff {

Implementation& implementation_of(const std::string& name)
{
    static auto& by_name = *new std::map<std::string, Implementation>;
    return by_name[name];
}

// The framework pads each attribute to 8 bytes, and host code does read a bool as an integer.
const void* make_attribute(std::string_view bytes)
{
    return memcpy(allocate((bytes.size() + 7) / 8 * 8, "an attribute"), bytes.data(), bytes.size());
}

const gert::ContinuousVector* make_list(std::string_view bytes, size_t count)
{
    auto* list = static_cast<gert::ContinuousVector*>(allocate(sizeof(gert::ContinuousVector) + bytes.size(), "an attribute"));
    list->Init(count), list->SetSize(count);
    memcpy(list->MutableData(), bytes.data(), bytes.size());
    return list;
}

namespace {

template <class T>
std::string_view bytes_of(const T* first, size_t count = 1) { return {reinterpret_cast<const char*>(first), count * sizeof(T)}; }

}  // namespace
}  // namespace ascdiff

namespace gert {

using Register = OpImplRegisterV2;

Register::OpImplRegisterV2(const char* name) : implementation_(&ascdiff::implementation_of(name)) {}

Register& Register::InferShape(InferShapeKernelFunc function) { return implementation_->infer_shape = function, *this; }
Register& Register::InferShapeRange(InferShapeRangeKernelFunc function) { return implementation_->infer_range = function, *this; }
Register& Register::Tiling(TilingKernelFunc function, size_t) { return implementation_->tiling = function, *this; }
Register& Register::InputsDataDependency(Indices inputs) { return implementation_->read_inputs.insert(inputs), *this; }
Register& Register::OutputShapeDependOnCompute(Indices outputs) { return implementation_->outputs_shaped_by_kernel.insert(outputs), *this; }

Register& Register::parse_with(TilingParseFunc function, void* (*make_info)())
{
    implementation_->parse = function, implementation_->make_compile_info = make_info;
    return *this;
}

#define PRIVATE_ATTRIBUTE(made, ...)                              \
    Register& Register::PrivateAttr(const char*, ##__VA_ARGS__)   \
    {                                                             \
        using namespace ascdiff;                                  \
        implementation_->private_attributes.push_back(made);      \
        return *this;                                             \
    }
PRIVATE_ATTRIBUTE(nullptr)
PRIVATE_ATTRIBUTE(make_attribute(bytes_of(&value)), bool value)
PRIVATE_ATTRIBUTE(make_attribute(bytes_of(&value)), int64_t value)
PRIVATE_ATTRIBUTE(make_attribute(bytes_of(&value)), float value)
PRIVATE_ATTRIBUTE(make_attribute(bytes_of(value, strlen(value) + 1)), const char* value)
PRIVATE_ATTRIBUTE(make_list(bytes_of(values.data(), values.size()), values.size()), const std::vector<int64_t>& values)
PRIVATE_ATTRIBUTE(make_list(bytes_of(values.data(), values.size()), values.size()), const std::vector<float>& values)
#undef PRIVATE_ATTRIBUTE

}  // namespace gert
