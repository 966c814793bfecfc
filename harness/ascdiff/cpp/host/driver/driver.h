// What the parts of the driver share. They are compiled as one file, with no instrumentation.
#pragma once

#include "ascdiff_host/prelude.h"

namespace ascdiff {

// wire.py reads and writes the same form: 64-bit numbers, and bytes after their count.
struct Writer {
    void number(int64_t value) { bytes.append(reinterpret_cast<const char*>(&value), sizeof value); }
    void text(std::string_view value) { number(value.size()), bytes.append(value); }
    std::string bytes;
};

struct Reader {
    int64_t number()
    {
        int64_t value;
        memcpy(&value, next, sizeof value);
        next += sizeof value;
        return value;
    }
    std::string_view text()
    {
        const size_t size = number();
        return {std::exchange(next, next + size), size};
    }
    const char* next;
};

enum Reply { TILED, REFUSED, FAILED, DESCRIBED, KILLED, CHANGED };

// server.cpp
void report(const Writer& reply);
// Reports, and ends the process.
[[noreturn]] void finish(const Writer& reply);
// How many calls this child has finished.
extern int64_t calls_done;

// failures.cpp
[[noreturn]] void fail(const char* check, const char* format, ...);
void catch_failures();

// memory.cpp
void map_memory();
void run_on_own_stack(void (*function)());
bool is_stack_overflow(const void* address);
// Zeroed, with bytes on each side that are out of bounds. `what` names it in messages.
void* allocate(size_t size, const char* what);
void forbid(const void* start, size_t size, const char* what);
void allow(const void* start, size_t size);
void check_access(const void* start, size_t size, bool writes);
// Makes the driver's own allocations safe, whatever host code has done to its heap.
void leave_heap();

// branches.cpp
void load_branches(const char* file);
void reset_branches();
std::string_view branches_taken();
// Counts work that has no branches of its own towards the limit for a hang.
void spend(size_t branches);
extern uintptr_t last_branch;
extern std::vector<uintptr_t> loop_branches;

// logging.cpp
void capture_prints();
// The errors since the last time, or else what was printed.
std::string take_log();

// platform.cpp
extern uint32_t vector_cores;

// registry.cpp
struct Implementation {
    gert::OpImplRegisterV2::InferShapeKernelFunc infer_shape = nullptr;
    gert::OpImplRegisterV2::InferShapeRangeKernelFunc infer_range = nullptr;
    gert::OpImplRegisterV2::TilingKernelFunc tiling = nullptr;
    gert::OpImplRegisterV2::TilingParseFunc parse = nullptr;
    void* (*make_compile_info)() = nullptr;
    std::set<int> read_inputs, outputs_shaped_by_kernel;
    std::vector<const void*> private_attributes;
};
Implementation& implementation_of(const std::string& name);
const void* make_attribute(std::string_view bytes);
const gert::ContinuousVector* make_list(std::string_view bytes, size_t count);

// definitions.cpp. This runs the definition's constructor, and registers the functions it names.
std::string define(const std::string& name);

// tiling_defs.cpp
std::string describe_tilings();
// The BEGIN_TILING_DATA_DEF struct that was last saved, or null.
extern const char* saved_tiling;

// calls.cpp
Writer call(const char* name, Reader& request);

// JSON text.
std::string json(std::string_view text);
template <class Items, class Convert>
std::string json_list(const Items& items, Convert convert)
{
    std::string text;
    for (const auto& item : items) text += (text.empty() ? "" : ",") + convert(item);
    return "[" + text + "]";
}
std::string json_object(const std::map<std::string, std::string>& members);

}  // namespace ascdiff
