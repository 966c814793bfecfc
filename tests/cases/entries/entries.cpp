// Entries as people write them for a direct launch, in a file that also has host code.
#include <cstdio>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"

using namespace AscendC;

enum class Mode : uint8_t { FAST, EXACT };

namespace plans {
struct Axis {
    uint8_t tag;
    int64_t stride;
};
// Large enough for a compiler to copy it with memcpy.
struct Window {
    Axis axes[2];
    half gain;
    int32_t starts[100];
};
}  // namespace plans

struct Typed { int16_t rows; };
struct Read { uint8_t first; int32_t second; };
typedef struct { uint8_t low; int64_t high; } CastTo;
// It has the fields of CastTo, and nothing is cast to it.
struct Local { int64_t high; uint8_t low; };

// Copies out all that it is given.
extern "C" __global__ __aicore__ void everything(
    int8_t small, const __gm__ float* x, __gm__ int64_t* y, GM_ADDR absent, __gm__ void* list, uint64_t huge, bool flag,
    float scale, half narrow, bfloat16_t coarse, Mode mode, const plans::Window window, __gm__ Typed* typed,
    GM_ADDR scratch, GM_ADDR read, GM_ADDR cast, GM_ADDR total)
{
    GET_TILING_DATA_WITH_STRUCT(Read, plan, read);
    Local local{((__gm__ CastTo*)cast)->high, ((__gm__ CastTo*)cast)->low};
    ListTensorDesc tensors(list);
    GetUserWorkspace(scratch)[3] = 9;
    const int64_t seen[] = {
        small, int64_t(x[1]), absent == nullptr, tensors.GetDataPtr<int16_t>(1)[0], int64_t(huge >> 60), flag,
        int64_t(scale * 4), int64_t(float(narrow) * 2), int64_t(float(coarse)), int64_t(mode), window.axes[1].stride,
        int64_t(float(window.gain)), window.starts[99], typed->rows, scratch[3], plan.second, local.high};
    for (int i = 0; i < 17; ++i) y[i] = seen[i];
    *(__gm__ int32_t*)total += 5;
#ifdef CUBE
    Mmad();
#endif
}

__global__ __aicore__ void swap_pages(__gm__ int32_t* __gm__* pages, GM_ADDR swapped, uint32_t count)
{
    for (uint32_t page = 0; page < count; ++page) {
        const __gm__ int32_t* from = pages[page];
        __gm__ int32_t* to = reinterpret_cast<__gm__ int32_t* __gm__*>(swapped)[page];
        to[0] = from[1];
        to[1] = from[0];
    }
}

enum Fault { NONE, WRONG, WRITES_INPUT, READS_PAST, IDLE };

namespace ops {
template <typename T> __global__ __aicore__ void shift(__gm__ T* y, T by, uint32_t n, __gm__ T* x, Fault fault)
{
    if (fault == IDLE) return;
    for (uint32_t i = 0; i < n; ++i) y[i] = float(x[i]) + float(by) + (fault == WRONG);  // the work
    if (fault == WRITES_INPUT) x[0] = by;
    if (fault == READS_PAST && float(x[n]) == 1) y[0] = y[0];
}
}  // namespace ops

#define SIZE_OF(TYPE)                                                                       \
    extern "C" __global__ __aicore__ void size_of_##TYPE(int32_t times, GM_ADDR x, GM_ADDR y) \
    {                                                                                       \
        *(__gm__ int32_t*)y = times * sizeof(TYPE) + sizeof(ELEMENT);                       \
    }                                                                                       \
    void launch_##TYPE(uint8_t* p) { size_of_##TYPE<<<1, nullptr, p>>>(1, p, p); }
#ifdef DTYPE_X
#define ELEMENT DTYPE_X
#else
#define ELEMENT char
#endif
SIZE_OF(half)
SIZE_OF(double)

// Its type is not that of the other entries.
__global__ __mix__(1, 2) void with_cube_cores() {}

int main()
{
    float* x = nullptr;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtMalloc((void**)&x, 8 * sizeof(float), ACL_MEM_MALLOC_HUGE_FIRST);
    ops::shift<float><<<1, nullptr, nullptr>>>(x, 1.0f, 8, x, NONE);
    std::printf("%d\n", aclrtSynchronizeDevice());
}
