// One call of an operator: its shape inference, and then its tiling.
#include "driver.h"

namespace ascdiff {
namespace {

// What the framework gives a library's operators. No tiling struct comes near it.
constexpr size_t TILING_CAPACITY = 800 << 10;

enum AttributeForm { ABSENT, VALUE, LIST, LIST_OF_LISTS };

gert::Tensor* read_tensor(Reader& request)
{
    gert::StorageShape shape;
    for (int64_t rank = request.number(); rank--;) shape.MutableOriginShape().AppendDim(request.number());
    shape.MutableStorageShape() = shape.GetOriginShape();
    const auto type = ge::TypeUtils::SerialStringToDataType(std::string(request.text()));
    const auto format = ge::TypeUtils::SerialStringToFormat(std::string(request.text()));
    void* values = nullptr;
    if (request.number()) {
        const std::string_view bytes = request.text();
        values = memcpy(allocate(bytes.size(), "an input's values"), bytes.data(), bytes.size());
    }
    return new gert::Tensor(shape, {format, format, {}}, values ? gert::kOnHost : gert::kOnDeviceHbm, type, values);
}

void read_tensors(Reader& request, Tensors& side)
{
    for (int64_t parameters = request.number(); parameters--;) {
        const size_t members = request.number();
        side.parameters.push_back({side.tensors.size(), members});
        for (size_t member = 0; member < members; ++member) {
            const gert::Tensor* tensor = side.tensors.emplace_back(read_tensor(request));
            auto* description = side.descriptions.emplace_back(new gert::CompileTimeTensorDesc);
            description->SetDataType(tensor->GetDataType());
            description->SetOriginFormat(tensor->GetOriginFormat());
            description->SetStorageFormat(tensor->GetStorageFormat());
        }
    }
}

const gert::ContinuousVector* read_list(Reader& request)
{
    const size_t count = request.number();
    return make_list(request.text(), count);
}

const void* read_attribute(Reader& request)
{
    switch (request.number()) {
    case ABSENT: return nullptr;
    case VALUE: return make_attribute(request.text());
    case LIST: return read_list(request);
    }
    const size_t count = request.number();
    auto** rows = static_cast<const gert::ContinuousVector**>(allocate(count * sizeof(void*), "an attribute"));
    for (size_t row = 0; row < count; ++row) rows[row] = read_list(request);
    return new gert::ContinuousVectorVector{count, rows};
}

bool is_known(const gert::Shape& shape)
{
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        if (shape.GetDim(axis) < 0) return false;
    }
    return true;
}

// An output whose shape only the kernel knows is allocated for the top of its range.
void take_largest_shapes(const Implementation& own, gert::KernelContext base)
{
    const auto& outputs = base.node->outputs.tensors;
    const auto has_shape = [](const gert::Tensor* output) { return is_known(output->GetOriginShape()); };
    if (!own.infer_range || std::all_of(outputs.begin(), outputs.end(), has_shape)) return;
    auto* ranges = base.node->output_ranges = new gert::Range<gert::Shape>[outputs.size()];
    for (size_t index = 0; index < outputs.size(); ++index) ranges[index] = {new gert::Shape, new gert::Shape};
    if (own.infer_range(reinterpret_cast<gert::InferShapeRangeContext*>(&base)) != ge::GRAPH_SUCCESS) return;
    for (size_t index = 0; index < outputs.size(); ++index) {
        const gert::Shape* largest = ranges[index].GetMax();
        if (!has_shape(outputs[index]) && largest && largest->was_set) outputs[index]->MutableOriginShape() = *largest;
    }
}

// Outputs start with no axes, as in the framework, since inference often only appends to them.
bool infer_shapes(const Implementation& own, gert::KernelContext base, std::vector<bool>& inferred)
{
    const auto& outputs = base.node->outputs.tensors;
    for (gert::Tensor* output : outputs) new (&output->MutableOriginShape()) gert::Shape;
    if (own.infer_shape(reinterpret_cast<gert::InferShapeContext*>(&base)) != ge::GRAPH_SUCCESS) return false;
    take_largest_shapes(own, base);
    for (size_t index = 0; index < outputs.size(); ++index) {
        gert::Shape &origin = outputs[index]->MutableOriginShape(), &storage = outputs[index]->MutableStorageShape();
        if (origin.GetDimNum() > gert::Shape::kMaxDimNum) fail("bounds", "shape inference gives an output more than 25 axes");
        inferred[index] = origin.was_set && is_known(origin);
        inferred[index] ? storage = origin : origin = storage;
    }
    return true;
}

// The framework parses once for a part, and keeps the result for later calls.
bool parse(const Implementation& own, gert::KernelContext& base)
{
    static std::map<uint32_t, void*> by_cores;
    void*& kept = by_cores[vector_cores];
    if (!kept) {
        base.compile_info = own.parse ? own.make_compile_info() : allocate(1, "the compile info, which no TilingParse declares");
        if (own.parse && own.parse(reinterpret_cast<gert::TilingParseContext*>(&base)) != ge::GRAPH_SUCCESS) return false;
        kept = base.compile_info;
    }
    base.compile_info = kept;
    return true;
}

Writer refusal(const char* stage)
{
    Writer reply;
    reply.number(REFUSED), reply.text(stage), reply.text(take_log()), reply.text(branches_taken());
    return reply;
}

Writer success(const Tensors& outputs, const std::vector<bool>& inferred, const TilingResult& result)
{
    Writer reply;
    reply.number(TILED);
    for (size_t index = 0; index < outputs.tensors.size(); ++index) {
        const gert::Shape& shape = outputs.tensors[index]->GetStorageShape();
        reply.number(inferred[index]), reply.number(shape.GetDimNum());
        for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) reply.number(shape.GetDim(axis));
    }
    allow(result.data.GetData(), result.data.GetDataSize());
    reply.text({static_cast<const char*>(result.data.GetData()), result.data.GetDataSize()});
    reply.number(result.key), reply.number(result.block_dim);
    reply.number(result.workspace_count ? result.workspaces[0] : 0);
    reply.text(saved_tiling ? saved_tiling : ""), reply.text(result.data.struct_name);
    reply.text(branches_taken());
    return reply;
}

}  // namespace

Writer call(const char* name, Reader& request)
{
    const Implementation& own = implementation_of(name);
    auto* node = new gert::ComputeNodeInfo{name};
    vector_cores = request.number();
    const bool infers_shapes = request.number();
    read_tensors(request, node->inputs);
    read_tensors(request, node->outputs);
    auto& attributes = *new std::vector<const void*>;
    for (int64_t count = request.number(); count--;) attributes.push_back(read_attribute(request));
    attributes.insert(attributes.end(), own.private_attributes.begin(), own.private_attributes.end());
    node->attributes = {attributes.size(), attributes.data()};

    auto* result = new TilingResult;
    result->data.Init(TILING_CAPACITY, allocate(TILING_CAPACITY, "the tiling buffer"));
    gert::KernelContext base{node, new fe::PlatFormInfos, nullptr, result};
    std::vector<bool> inferred(node->GetOutputsNum());
    saved_tiling = nullptr;
    take_log();
    reset_branches();

    if (infers_shapes && own.infer_shape && !infer_shapes(own, base, inferred)) return refusal("shape inference");
    if (!parse(own, base) || own.tiling(reinterpret_cast<gert::TilingContext*>(&base)) != ge::GRAPH_SUCCESS) return refusal("tiling");
    return success(node->outputs, inferred, *result);
}

}  // namespace ascdiff
