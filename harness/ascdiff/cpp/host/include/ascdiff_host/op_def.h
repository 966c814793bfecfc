// An operator's definition. These classes only record what is said; definitions.py interprets it.
//
// An operator's class is declared in `ops`, so that namespace has only the vendor's names.
#pragma once

#include "graph.h"
#include "registry.h"

namespace ascdiff {

// Takes a vector or a braced list. A list then costs no vector code, which is slow to compile.
template <class T>
struct Items {
    Items() = default;
    Items(std::initializer_list<T> items) : first(items.begin()), count(items.size()) {}
    Items(const std::vector<T>& items) : first(items.data()), count(items.size()) {}
    const T* begin() const { return first; }
    const T* end() const { return first + count; }

    const T* first = nullptr;
    size_t count = 0;
};

// Named values, each as JSON text.
struct Facts {
    Facts();
    Facts(const Facts&);
    Facts& operator=(const Facts&);
    ~Facts();

    std::map<std::string, std::string> values;
};

}  // namespace ascdiff

namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);

struct OpCheckFuncHelper {
    template <class... T> OpCheckFuncHelper(T...) {}
};
}  // namespace optiling

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT, MAX };
enum class DependScope : uint32_t { ALL, TILING };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };
enum class HcclServerType : uint32_t { AICPU, AICORE, CCU, MAX };

struct ScalarVar {
    ScalarVar() = default;
    template <class Number> ScalarVar(ScalarType, Number number) : value(number) {}
    long double value = 0;
};

class OpParamDef : public ascdiff::Facts {
    using Self = OpParamDef&;

public:
    Self ParamType(Option option);
    Self DataType(ascdiff::Items<ge::DataType> types);
    Self DataTypeList(ascdiff::Items<ge::DataType> types);
    Self Format(ascdiff::Items<ge::Format> formats);
    Self FormatList(ascdiff::Items<ge::Format> formats);
    Self Follow(const char* name, FollowType what = FollowType::ALL);
    Self ValueDepend(Option option, DependScope = DependScope::ALL);
    Self Scalar();
    Self ScalarList() { return Scalar(); }
    Self To(ge::DataType type);
    Self To(const char* name);
    Self InitValue(uint64_t value);
    Self InitValue(const ScalarVar& value);
    Self InitValue(const std::vector<ScalarVar>& values);
    Self OutputShapeDependOnCompute();

    Self UnknownShapeFormat(ascdiff::Items<ge::Format>) { return *this; }
    Self DataTypeForBinQuery(ascdiff::Items<ge::DataType>) { return *this; }
    Self FormatForBinQuery(ascdiff::Items<ge::Format>) { return *this; }
    Self AutoContiguous() { return *this; }
    Self IgnoreContiguous() { return *this; }
    Self Version(uint32_t) { return *this; }
    Self Comment(const char*) { return *this; }
};

class OpAttrDef : public ascdiff::Facts {
    using Self = OpAttrDef&;

public:
    Self AttrType(Option option);
    Self Bool();
    Self Bool(bool value);
    Self Int();
    Self Int(int64_t value);
    Self Float();
    Self Float(float value);
    Self String();
    Self String(const char* value);
    Self ListBool();
    Self ListBool(std::vector<bool> values);
    Self ListInt();
    Self ListInt(std::vector<int64_t> values);
    Self ListFloat();
    Self ListFloat(std::vector<float> values);
    Self ListListInt();
    Self ListListInt(std::vector<std::vector<int64_t>> values);

    Self Version(uint32_t) { return *this; }
    Self Comment(const char*) { return *this; }
};

class OpAICoreConfig {
    using Self = OpAICoreConfig&;

public:
    OpAICoreConfig(const char* soc = nullptr);
    OpAICoreConfig(const OpAICoreConfig&);
    Self operator=(const OpAICoreConfig&);
    ~OpAICoreConfig();

    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    Self ExtendCfgInfo(const char* key, const char* value);

    Self DynamicCompileStaticFlag(bool) { return *this; }
    Self DynamicFormatFlag(bool) { return *this; }
    Self DynamicRankSupportFlag(bool) { return *this; }
    Self DynamicShapeSupportFlag(bool) { return *this; }
    Self NeedCheckSupportFlag(bool) { return *this; }
    Self PrecisionReduceFlag(bool) { return *this; }

    std::list<OpParamDef> inputs, outputs;
    ascdiff::Facts settings;
};

class OpAICoreDef {
    using Self = OpAICoreDef&;

public:
    Self SetTiling(gert::OpImplRegisterV2::TilingKernelFunc function) { return tiling = function, *this; }
    Self AddConfig(const char* soc, const OpAICoreConfig& config = {});

#define ASCDIFF_UNUSED_CHECK(Name)                            \
    Self Set##Name(optiling::OP_CHECK_FUNC) { return *this; } \
    optiling::OP_CHECK_FUNC Get##Name() const { return nullptr; }
    ASCDIFF_UNUSED_CHECK(CheckSupport) ASCDIFF_UNUSED_CHECK(OpSelectFormat)
    ASCDIFF_UNUSED_CHECK(OpSupportInfo) ASCDIFF_UNUSED_CHECK(OpSpecInfo)
#undef ASCDIFF_UNUSED_CHECK
    template <class F> Self SetParamGeneralize(F) { return *this; }
    Self LaunchWithZeroEleOutputTensors(bool) { return *this; }

    gert::OpImplRegisterV2::TilingKernelFunc tiling = nullptr;
    std::map<std::string, OpAICoreConfig> configs;
};

// Settings for the CPUs and for communication, which no vector kernel depends on.
struct OpAICPUDef {
#define ASCDIFF_IGNORED(Name) template <class... T> OpAICPUDef& Name(T...) { return *this; }
    ASCDIFF_IGNORED(Engine) ASCDIFF_IGNORED(FlagPartial) ASCDIFF_IGNORED(FlagAsync)
    ASCDIFF_IGNORED(ComputeCost) ASCDIFF_IGNORED(OpKernelLib) ASCDIFF_IGNORED(KernelSo)
    ASCDIFF_IGNORED(FunctionName) ASCDIFF_IGNORED(UserDefined) ASCDIFF_IGNORED(ExtendCfgInfo)
#undef ASCDIFF_IGNORED
};
using OpHostCPUDef = OpAICPUDef;

struct OpMC2Def {
    OpMC2Def& HcclGroup(const char*) { return *this; }
    OpMC2Def& HcclGroup(ascdiff::Items<const char*>) { return *this; }
    void HcclServerType(enum HcclServerType, const char* = nullptr) {}
};

class OpDef {
public:
    explicit OpDef(const char* name);

    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    OpAttrDef& Attr(const char* name);
    OpAICoreDef& AICore();
    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function);

    OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function);
    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc) { return *this; }
    OpDef& Comment(CommentSection, const char*) { return *this; }
    OpDef& FormatMatchMode(FormatCheckOption) { return *this; }
    OpDef& EnableFallBack() { return *this; }
    OpAICPUDef& AICPU() { static OpAICPUDef unused; return unused; }
    OpHostCPUDef& HostCPU() { return AICPU(); }
    OpMC2Def& MC2() { static OpMC2Def unused; return unused; }

    struct Record;
    Record* ascdiff_record;
};

}  // namespace ops

namespace ascdiff {
bool add_definition(const char* name, ops::OpDef (*make)(const char*));
bool add_config(const char* name, const char* soc, ops::OpAICoreConfig (*make)());
}

#define OP_ADD(Name, ...)                                  \
    static const bool ascdiff_defined_##Name = ::ascdiff::add_definition( \
        #Name, [](const char* name) -> ::ops::OpDef { return Name(name); })
#define REGISTER_OP_AICORE_CONFIG(Name, soc, function) \
    static const bool ASCDIFF_UNIQUE(ascdiff_configured_) = ::ascdiff::add_config(#Name, #soc, function)
