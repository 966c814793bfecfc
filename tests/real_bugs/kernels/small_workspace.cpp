// y = x, a block from each core, gathered through the workspace. The host sizes the workspace for
// 64 cores, so here the fault is in the spec and the kernel is the same in both twins.
#include "common.h"

struct Tiling {
    uint32_t cores;
};

extern "C" __global__ __aicore__ void small_workspace(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
    GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(plan, tiling);
    TPipe pipe;
    GlobalTensor<float> slots = Global<float>(GetUserWorkspace(workspace));
    LocalTensor<float> blocks = Scratch<float>(pipe, plan.cores * BLOCK_FLOATS);
    uint32_t slot = GetBlockIdx() * BLOCK_FLOATS;
    DataCopy(blocks, Global<float>(x)[slot], BLOCK_FLOATS);
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(slots[slot], blocks, BLOCK_FLOATS);  // blamed
    Order<HardEvent::MTE3_MTE2>();
    SyncAll();
    if (GetBlockIdx() == 0) {
        DataCopy(blocks, slots, plan.cores * BLOCK_FLOATS);
        Order<HardEvent::MTE2_MTE3>();
        DataCopy(Global<float>(y), blocks, plan.cores * BLOCK_FLOATS);
    }
}
