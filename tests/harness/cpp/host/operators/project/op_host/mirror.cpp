// The single host file that msopgen makes.
#include "mirror_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"

namespace optiling {
static ge::graphStatus TilingFunc(gert::TilingContext* context)
{
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    if (shape.GetDimNum() > ROOM) {
        printf("rank %zu ", shape.GetDimNum());  // too many
        std::cout << "is too high" << std::endl;
        return ge::GRAPH_FAILED;
    }
    MirrorTiling tiling;
    tiling.set_flag(1);
    tiling.inner.set_small(2);
    tiling.set_length(shape.GetShapeSize());
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        tiling.get_sizes()[axis] = shape[axis];  // each axis
    }
    tiling.set_scale(*context->GetAttrs()->GetFloat(0));
    gert::TilingData* raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(tiling.GetDataSize());
    platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->SetBlockDim(platform.GetCoreNum());
    context->SetTilingKey(UINT64_MAX - 1);
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + 64;
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ge {
static graphStatus InferShape(gert::InferShapeContext* context)
{
    const gert::Shape& shape = *context->GetInputShape(0);
    if (shape.GetShapeSize() == 0) return GRAPH_FAILED;
    for (size_t axis = shape.GetDimNum(); axis--;) context->GetOutputShape(0)->AppendDim(shape[axis]);
    if (shape.IsScalar()) context->GetOutputShape(0)->SetScalar();
    if (shape.GetShapeSize() == 77) context->GetOutputShape(1)->AppendDim(-1);
    return GRAPH_SUCCESS;
}

static graphStatus InferRange(gert::InferShapeRangeContext* context)
{
    context->GetOutputShapeRange(1)->GetMax()->AppendDim(2 * context->GetInputShapeRange(0)->GetMax()->GetShapeSize());
    return GRAPH_SUCCESS;
}

static graphStatus InferDataType(gert::InferDataTypeContext* context)
{
    return context->SetOutputDataType(0, context->GetInputDataType(0));  // graphs only
}
}  // namespace ge

namespace ops {
class Mirror : public OpDef {
public:
    explicit Mirror(const char* name) : OpDef(name)
    {
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        this->Output("y").ParamType(REQUIRED).Follow("x");
        this->Output("spare").ParamType(REQUIRED).Follow("x");
        this->Attr("scale").AttrType(OPTIONAL).Float(0.1);  // definition
        this->SetInferShape(ge::InferShape).SetInferShapeRange(ge::InferRange).SetInferDataType(ge::InferDataType);
        this->AICore().SetTiling(optiling::TilingFunc).AddConfig("ascend910_93").AddConfig("ascend910_95");
    }
};
OP_ADD(Mirror);
}  // namespace ops
