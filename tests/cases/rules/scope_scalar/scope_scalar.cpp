// A pointer read inside a vector scope is made by the vector unit, so flags to and from V order it.
#include "kernel_operator.h"
using namespace AscendC;
struct Tiling { uint32_t variant; };
template <HardEvent event> __aicore__ inline void pass() { SetFlag<event>(0); WaitFlag<event>(0); }
__simd_vf__ inline void spread(__ubuf__ int32_t* to, __ubuf__ int32_t* from)
{
    Reg::RegTensor<int32_t> lanes;
    Reg::MaskReg all = Reg::CreateMask<int32_t, Reg::MaskPattern::ALL>();
    Reg::Duplicate(lanes, from[0]);
    Reg::StoreAlign(to, lanes, all);
}
extern "C" __global__ __vector__ void scope_scalar(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(t, tiling);
    InitSocState();
    GlobalTensor<int32_t> in, out;
    in.SetGlobalBuffer((__gm__ int32_t*)x);
    out.SetGlobalBuffer((__gm__ int32_t*)y);
    LocalTensor<int32_t> a(TPosition::VECCALC, 0, 8), b(TPosition::VECCALC, 256, 64);
    DataCopy(a, in, 8);
    pass<HardEvent::MTE2_V>();                      // enough on the chip
    if (t.variant != 0) pass<HardEvent::MTE2_S>();  // not needed
    asc_vf_call<spread>((__ubuf__ int32_t*)b.GetPhyAddr(), (__ubuf__ int32_t*)a.GetPhyAddr());
    if (t.variant == 2) DataCopy(a, in[8], 8);      // faulty: refills `a` with no V_MTE2 flag
    pass<HardEvent::V_MTE3>();
    DataCopy(out, b, 64);
    PipeBarrier<PIPE_ALL>();
}
