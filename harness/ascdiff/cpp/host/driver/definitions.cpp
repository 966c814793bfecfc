// Records what an operator's definition says, as JSON.
#include "ascdiff_host/op_def.h"
#include "driver.h"

struct ops::OpDef::Record {
    OpAICoreConfig general;
    std::list<OpAttrDef> attributes;
    OpAICoreDef core;
    gert::OpImplRegisterV2::InferShapeKernelFunc infer_shape = nullptr;
    gert::OpImplRegisterV2::InferShapeRangeKernelFunc infer_range = nullptr;
};

namespace ascdiff {
namespace {

struct Definition {
    ops::OpDef (*make)(const char*) = nullptr;
    std::map<std::string, ops::OpAICoreConfig (*)()> configs;
};

Definition& definition_of(const std::string& name)
{
    static auto& by_name = *new std::map<std::string, Definition>;
    return by_name[name];
}

std::string value(bool truth) { return truth ? "true" : "false"; }
std::string value(int64_t number) { return std::to_string(number); }
std::string value(const char* text) { return json(text ? text : ""); }
std::string value(ge::DataType type) { return json(ge::facts_of(type).name); }
std::string value(ge::Format format) { return json(ge::GetFormatName(format)); }

// Python's parser knows these words for the numbers that JSON lacks.
std::string value(long double number)
{
    char text[48];
    snprintf(text, sizeof text, "%.21Lg", number);
    return std::isnan(number) ? "NaN" : !std::isinf(number) ? text : number > 0 ? "Infinity" : "-Infinity";
}

std::string value(float number) { return value(static_cast<long double>(number)); }
std::string value(const Facts& facts) { return json_object(facts.values); }
template <class T> std::string value(const std::vector<T>& items);
template <class T> std::string value(const Items<T>& items) { return json_list(items, [](T item) { return value(item); }); }
template <class T> std::string value(const std::list<T>& items) { return json_list(items, [](const T& item) { return value(item); }); }
template <class T> std::string value(const std::vector<T>& items) { return json_list(items, [](const T& item) { return value(item); }); }

std::string value(const ops::OpAICoreConfig& config)
{
    return json_object({{"inputs", value(config.inputs)}, {"outputs", value(config.outputs)}, {"settings", value(config.settings)}});
}

template <class Holder, class T>
Holder& note(Holder& holder, const char* key, const T& fact)
{
    holder.values[key] = value(fact);
    return holder;
}

// Naming a parameter again goes on describing the same one.
template <class T>
T& named(std::list<T>& parameters, const char* name)
{
    for (T& each : parameters) {
        if (each.values["name"] == value(name)) return each;
    }
    return note(parameters.emplace_back(), "name", name);
}

}  // namespace

Facts::Facts() = default;
Facts::Facts(const Facts&) = default;
Facts& Facts::operator=(const Facts&) = default;
Facts::~Facts() = default;

bool add_definition(const char* name, ops::OpDef (*make)(const char*)) { return definition_of(name).make = make; }
bool add_config(const char* name, const char* soc, ops::OpAICoreConfig (*make)()) { return definition_of(name).configs[soc] = make; }

std::string define(const std::string& name)
{
    const Definition& definition = definition_of(name);
    if (!definition.make) return "null";
    ops::OpDef::Record& record = *definition.make(name.c_str()).ascdiff_record;
    for (const auto& [soc, make] : definition.configs) record.core.AddConfig(soc.c_str(), make());

    Implementation& own = implementation_of(name);
    if (!own.tiling) own.tiling = record.core.tiling;
    if (!own.infer_shape) own.infer_shape = record.infer_shape;
    if (!own.infer_range) own.infer_range = record.infer_range;

    std::map<std::string, std::string> configs;
    for (const auto& [soc, config] : record.core.configs) configs[soc] = value(config);
    return json_object({{"general", value(record.general)}, {"attributes", value(record.attributes)}, {"configs", json_object(configs)}});
}

}  // namespace ascdiff

namespace ops {

using ascdiff::Items;
using ascdiff::named;
using ascdiff::note;

OpParamDef& OpParamDef::ParamType(Option option) { return note(*this, "option", int64_t{option}); }
OpParamDef& OpParamDef::DataType(Items<ge::DataType> types) { return note(note(*this, "dtypes", types), "any_of_dtypes", false); }
OpParamDef& OpParamDef::DataTypeList(Items<ge::DataType> types) { return note(note(*this, "dtypes", types), "any_of_dtypes", true); }
OpParamDef& OpParamDef::Format(Items<ge::Format> formats) { return note(note(*this, "formats", formats), "any_of_formats", false); }
OpParamDef& OpParamDef::FormatList(Items<ge::Format> formats) { return note(note(*this, "formats", formats), "any_of_formats", true); }
OpParamDef& OpParamDef::ValueDepend(Option option, DependScope) { return note(*this, "is_read", option != IGNORE); }
OpParamDef& OpParamDef::Scalar() { return note(*this, "is_scalar", true); }
OpParamDef& OpParamDef::To(ge::DataType type) { return DataTypeList({type}); }
OpParamDef& OpParamDef::To(const char* name) { return Follow(name, FollowType::DTYPE); }
OpParamDef& OpParamDef::InitValue(uint64_t value) { return note(*this, "initial", static_cast<long double>(value)); }
OpParamDef& OpParamDef::InitValue(const ScalarVar& value) { return note(*this, "initial", value.value); }
OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) { return values.empty() ? *this : InitValue(values[0]); }
OpParamDef& OpParamDef::OutputShapeDependOnCompute() { return note(*this, "is_shaped_by_kernel", true); }

OpParamDef& OpParamDef::Follow(const char* name, FollowType what)
{
    if (what == FollowType::ALL || what == FollowType::DTYPE) note(*this, "follows_dtypes", name);
    if (what == FollowType::ALL || what == FollowType::FORMAT) note(*this, "follows_formats", name);
    return *this;
}

OpAttrDef& OpAttrDef::AttrType(Option option) { return note(*this, "option", int64_t{option}); }

#define ATTRIBUTE_TYPE(Name, type, ...)                                  \
    OpAttrDef& OpAttrDef::Name() { return note(*this, "type", type); }   \
    OpAttrDef& OpAttrDef::Name(__VA_ARGS__ value) { return note(Name(), "default", value); }
ATTRIBUTE_TYPE(Bool, "bool", bool)
ATTRIBUTE_TYPE(Int, "int", int64_t)
ATTRIBUTE_TYPE(Float, "float", float)
ATTRIBUTE_TYPE(String, "string", const char*)
ATTRIBUTE_TYPE(ListBool, "list_bool", std::vector<bool>)
ATTRIBUTE_TYPE(ListInt, "list_int", std::vector<int64_t>)
ATTRIBUTE_TYPE(ListFloat, "list_float", std::vector<float>)
ATTRIBUTE_TYPE(ListListInt, "list_list_int", std::vector<std::vector<int64_t>>)
#undef ATTRIBUTE_TYPE

OpAICoreConfig::OpAICoreConfig(const char*) {}
OpAICoreConfig::OpAICoreConfig(const OpAICoreConfig&) = default;
OpAICoreConfig& OpAICoreConfig::operator=(const OpAICoreConfig&) = default;
OpAICoreConfig::~OpAICoreConfig() = default;
OpParamDef& OpAICoreConfig::Input(const char* name) { return named(inputs, name); }
OpParamDef& OpAICoreConfig::Output(const char* name) { return named(outputs, name); }
OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) { return note(settings, key, value), *this; }
OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) { return configs[soc] = config, *this; }

OpDef::OpDef(const char*) : ascdiff_record(new Record) {}
OpParamDef& OpDef::Input(const char* name) { return ascdiff_record->general.Input(name); }
OpParamDef& OpDef::Output(const char* name) { return ascdiff_record->general.Output(name); }
OpAttrDef& OpDef::Attr(const char* name) { return named(ascdiff_record->attributes, name); }
OpAICoreDef& OpDef::AICore() { return ascdiff_record->core; }
OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) { return ascdiff_record->infer_shape = function, *this; }
OpDef& OpDef::SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc function) { return ascdiff_record->infer_range = function, *this; }

}  // namespace ops
