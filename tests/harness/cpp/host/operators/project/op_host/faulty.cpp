// Its attribute names what to do. A comment with that name marks the line to be reported.
#include <set>
#include <stdexcept>

#include "log/log.h"
#include "mirror_tiling.h"
#include "register/op_def_registry.h"

struct Plain {
    int32_t counts[4];
    int32_t after;
};

int64_t g_table[4];
int64_t g_calls;  // counted
int64_t g_largest;  // kept

static int64_t Share(int64_t total, int64_t parts)
{
    return total / parts;  // divide
}

static int64_t Deeper(int64_t n) { return Deeper(n + 1) + 1; }  // recursion
static int64_t Same(int64_t n) { return n ? n : 0; }
static int64_t Forgetful(int64_t n) { if (n < 0) return n; }  // no-return

static void Throw(int64_t n)
{
    char padding[200] = {};
    std::string(padding).substr(n);
}

static int64_t Sum()
{
    int64_t values[100] = {};
    return std::accumulate(values, values + 100, 0);
}

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const string what = context->GetAttrs()->GetStr(0);
    const int64_t n = context->GetInputShape(0)->GetStorageShape().GetDim(0);
    Plain* plain = context->GetTilingData<Plain>();
    int64_t local[4] = {}, result = 0, *pointer = local;
    vector<int64_t> heap(4);
    optiling::MirrorTiling tiling;
    gert::Shape shape;
    ++g_calls;
    for (int round = 0; what == "search" && round < 45000; ++round) result += std::set<int>{1, 2, 3, 4, 5, 6, 7, 8}.size();
    if (what == "divide") result = Share(8, n - 4);
    if (what == "null") result = context->GetInputShape(n / 4)->GetStorageShape().GetDimNum();  // null
    if (what == "member") plain->counts[n] = 1;  // member
    if (what == "stack") pointer[n] = 1;  // stack
    if (what == "heap") result = heap[n];  // heap
    if (what == "global") (pointer = g_table)[n] = 1;  // global
    if (what == "copy") memcpy(local, heap.data(), (n + 1) * 8);  // copy
    if (what == "buffer") reinterpret_cast<int32_t*>(plain)[n + 1] = 1;  // buffer
    if (what == "size") context->GetRawTilingData()->SetDataSize(n / 4 << 30);  // size
    if (what == "getter") tiling.get_sizes()[n - 1] = 1;  // getter
    if (what == "setter") tiling.set_sizes(local + n - 2);  // setter
    if (what == "workspace") context->GetWorkspaceSizes(4)[n] = 1;  // workspace
    if (what == "axis") shape[21 + n] = 1;  // axis
    if (what == "freed") pointer = heap.data(), heap.resize(n + 1), result = *pointer;  // freed
    if (what == "throw") result = heap.at(n);  // throw
    if (what == "assert") assert(n < 4);  // assert
    if (what == "abort" && n == 4) abort();  // abort
    if (what == "exit" && n == 4) exit(0);  // exit
    if (what == "recursion" && n == 4) result = Deeper(0);
    if (what == "no-return") result = Forgetful(n - 4);
    if (what == "loop") {
        while (Same(n) == 4) {  // loop
            result += Same(result) % 2;
        }
    }
    if (what == "chatter") while (n == 4) std::cout << "again" << std::endl;  // chatter
    if (what == "sleep") sleep(n);
    if (what == "state") result = g_largest = std::max(g_largest, n);
    if (what == "first") {
        static const int64_t first = n;  // first
        result = first;
    }
    if (what == "unset") {
        int64_t unset;
        result = unset ^ *new int32_t;
    }
    if (what == "harmless") {
        try {
            Throw(n);
        } catch (const std::out_of_range&) {
            result = Sum() + INT64_MAX + n;
        }
        context->GetWorkspaceSizes(0)[0] = shape.GetDim(99) < 0;
        result = &local[4] - local + (1 << (n * 20)) * 0;
        OP_LOGD(context, "%ld", Share(1, 0));
    }
    context->SetTilingKey(result);
    return ge::GRAPH_SUCCESS;
}

namespace ops {
struct Faulty : OpDef {
    explicit Faulty(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT});
        Attr("what").String();
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};
OP_ADD(Faulty);
}  // namespace ops
