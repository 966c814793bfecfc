// GetValue and SetValue. Each joins a run of scalar accesses if it can, and is a record otherwise.
#include "ascdiff/forward.h"
#include "scalars.h"

namespace ascdiff {
namespace {

struct Element {
    const Site& at;
    const ElementType& type;
    Route route;
    const Int& index;
    uint64_t address, nbytes, origin;
};

// How a value travels, as `put` has it. The floats that numpy cannot compute with go as plain bits.
__attribute__((noinline)) void learn_type(Spot& spot, const char* dtype)
{
    const bool is_float = !strncmp(dtype, "float", 5) || !strcmp(dtype, "bfloat16");
    spot.token = is_float ? kFloat : strcmp(dtype, "bool") ? kSigned : kBool;
    spot.has_sign = !strncmp(dtype, "int", 3);
}

int64_t number_at(const void* bytes, uint64_t size, const Spot& spot)
{
    const uint64_t bits = load(bytes, size), unused = 64 - 8 * size;
    return spot.token == kBool ? bits != 0 : spot.has_sign ? int64_t(bits << unused) >> unused : bits;
}

__attribute__((noinline)) const void* call_python(Element element, Spot& spot, bool may_join, bool writes, int64_t number)
{
    const PlainAccess plain(may_join ? &spot : nullptr);
    const bool is_local = element.route == kLocalTensor;
    const auto put_field = [=](uint64_t field) { put(is_local ? Int(int64_t(field)) : Int(field)); };
    begin_record(element.at.file, element.at.line, element.at.function, writes ? "SetValue" : "GetValue");
    emit(kStruct, is_local ? "LocalTensor" : "GlobalTensor", 3 + is_local);
    put_field(element.address);
    if (is_local) put_field(element.nbytes);
    emit(kDType, element.type.name, 0);
    put_field(element.origin);
    put(element.index);
    if (!writes) return emit(kReply, element.type.name, 0), await_reply();
    if (spot.token == kSigned) put(spot.has_sign ? Int(number) : Int(uint64_t(number)));
    else emit(spot.token, spot.token == kFloat ? element.type.name : nullptr, number);
    end_record();
    return nullptr;
}

// The search for endless loops sees the record that was not written.
void watch(const Element& element, const Spot& spot, bool writes, int64_t value)
{
    int64_t record[7] = {spot.signature, 0, int64_t(element.address)}, words = 3;
    if (element.route == kLocalTensor) record[words++] = element.nbytes;
    record[words++] = element.origin;
    record[words++] = element.index.value;
    if (writes) record[words++] = value;
    record[1] = words - 2;
    watch_call(record, words);
}

const void* access(const Element& element, bool writes, const void* value)
{
    const Site& at = element.at;
    const uint64_t size = element.type.size, index = element.index.value;
    const uint64_t address = (element.route == kLocalTensor && fibre ? fibre->place.ub : 0) + element.address + index * size;
    __builtin_prefetch(reinterpret_cast<void*>(address));  // It arrives during the tests, and cannot fault.
    settle_pointers();
    // An unsigned number of 2**63 or more changes a record's signature.
    const bool has_top_bit = writes && size == 8 && load(value, 8) >> 63;
    const uint64_t variant = uint64_t(at.line) << 8 | has_top_bit << 3 | writes << 2 | element.route;
    Spot& spot = spot_of({{uint64_t(element.type.name), uint64_t(at.file), uint64_t(at.function), variant}});
    if (!spot.token) learn_type(spot, element.type.name);
    const int64_t number = writes ? number_at(value, size, spot) : 0;

    // Python's integers do not wrap, so only small ones are added here.
    const bool are_small = !element.index.huge && !((index + (1ull << 48)) >> 49) && !((element.address | element.origin) >> 60);
    const bool may_join = are_small && at.file && at.line && may_join_runs();
    if (!may_join || !join_run(spot, {element.route, writes, uint8_t(size), uint8_t(size)}, element.origin, address)) {
        return call_python(element, spot, may_join, writes, number);
    }
    watch(element, spot, writes, number);
    if (writes) {
        elements_marked = 0;
        store(reinterpret_cast<void*>(address), size, number);
    } else {
        reply[0] = number_at(reinterpret_cast<void*>(address), size, spot);
        watch_data(reply, sizeof(reply[0]));
    }
    return reply;
}

}  // namespace

// Each of these gets its own copy of the quick way.
#define ENTRY __attribute__((flatten))

ENTRY const void* get_local(const Site& at, const ElementType& type, const Int& index, uint64_t address, uint64_t nbytes,
                            uint64_t origin)
{
    return access({at, type, kLocalTensor, index, address, nbytes, origin}, false, nullptr);
}

ENTRY void set_local(const Site& at, const ElementType& type, const Int& index, uint64_t address, uint64_t nbytes,
                     uint64_t origin, const void* value)
{
    access({at, type, kLocalTensor, index, address, nbytes, origin}, true, value);
}

ENTRY const void* get_global(const Site& at, const ElementType& type, const Int& index, uint64_t address, uint64_t origin)
{
    return access({at, type, kGlobalTensor, index, address, 0, origin}, false, nullptr);
}

ENTRY void set_global(const Site& at, const ElementType& type, const Int& index, uint64_t address, uint64_t origin,
                      const void* value)
{
    access({at, type, kGlobalTensor, index, address, 0, origin}, true, value);
}

#undef ENTRY

}  // namespace ascdiff
