// y = 2x + bias, in tiles that the cores take in turn. Tile `at` has the mistake that is asked for.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t TILE = 128, LANES = 64;
enum Mistake : uint32_t {
    NONE, FACTOR, SHORT_COUNT, NO_STORE, SAME_PLACE, OVERRUN, NO_FLAG, NO_FLAG_EVER, BIAS_RACE,
    UNSET_SOURCE, UNSET_SCALAR, FLAG_LEFT, SCOPE_RACE, WRONG_BIAS, SHIFTED_STORE,
};
enum Style : uint32_t { VECTOR, REGISTERS, SCALARS, LIBRARY };

struct Tiling {
    uint32_t tiles, at, mistake, style;
};

template <HardEvent event> __aicore__ inline void Order()
{
    SetFlag<event>(EVENT_ID0);
    WaitFlag<event>(EVENT_ID0);
}

__aicore__ inline LocalTensor<float> Scratch(TPipe& pipe, uint32_t count)
{
    TBuf<> buffer;
    pipe.InitBuffer(buffer, count * sizeof(float));
    return buffer.Get<float>();
}

extern "C" __global__ __aicore__ void long_launch(GM_ADDR x, GM_ADDR bias, GM_ADDR y,
                                                  GM_ADDR workspace, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(Tiling, plan, tiling);
    GlobalTensor<float> xGm, biasGm, yGm, spare;
    xGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    biasGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(bias));
    yGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
    spare.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(workspace));
    TPipe pipe;
    LocalTensor<float> in = Scratch(pipe, TILE), terms = Scratch(pipe, TILE);
    LocalTensor<float> out = Scratch(pipe, 2 * TILE), unset = Scratch(pipe, TILE);
    DataCopy(terms, biasGm, TILE);

    for (uint32_t tile = GetBlockIdx(); tile < plan.tiles; tile += GetBlockNum()) {
        const uint32_t mistake = tile == plan.at ? plan.mistake : NONE;
        const float factor = mistake == FACTOR ? 3.0f : 2.0f;
        const uint32_t count = mistake == SHORT_COUNT ? LANES : TILE;
        const LocalTensor<float> source = mistake == UNSET_SOURCE ? unset : in;
        if (plan.style == LIBRARY) {
            PipeBarrier<PIPE_ALL>();
            GlobalTensor<float> own = spare[tile * 8];
            Fill(own, 8, float(tile));
        }
        if (mistake == BIAS_RACE) DataCopy(spare[plan.tiles * 8], terms, 8);
        if (mistake == WRONG_BIAS) Adds(terms, terms, 1.0f, TILE);
        DataCopy(in, xGm[tile * TILE], mistake == OVERRUN ? 2 * TILE : TILE);
        if (mistake != NO_FLAG && plan.mistake != NO_FLAG_EVER) Order<HardEvent::MTE2_V>();
        if (mistake == UNSET_SCALAR) unset.GetValue(3);
        if (plan.style == REGISTERS) {
            auto from = (__ubuf__ float*)source.GetPhyAddr(), to = (__ubuf__ float*)out.GetPhyAddr();
            auto added = (__ubuf__ float*)terms.GetPhyAddr();
            __VEC_SCOPE__
            {
                Reg::RegTensor<float> value, term, stale;
                Reg::MaskReg all = Reg::CreateMask<float>();
                for (uint16_t i = 0; i < count / LANES; ++i) {
                    Reg::LoadAlign(value, from + i * LANES);
                    Reg::LoadAlign(term, added + i * LANES);
                    Reg::Muls(value, value, factor, all);
                    Reg::Add(value, value, term, all);
                    Reg::StoreAlign(to + i * LANES, value, all);
                }
                if (mistake == SCOPE_RACE) {
                    Reg::LoadAlign(stale, to);
                    Reg::StoreAlign(to + TILE, stale, all);
                }
            }
        } else {
            Muls(out, source, factor, count);
            Add(out, out, terms, TILE);
        }
        Order<HardEvent::V_MTE3>();
        const uint32_t place = (mistake == SAME_PLACE ? tile / 2 : tile) * TILE;
        const uint32_t shift = mistake == SHIFTED_STORE ? 8 : 0;
        if (plan.style == SCALARS) {
            Order<HardEvent::V_S>();
            for (uint32_t i = 0; i < TILE && mistake != NO_STORE; ++i) {
                yGm.SetValue(place + i, out.GetValue(i + shift));
            }
            Order<HardEvent::S_V>();
        } else if (mistake != NO_STORE) {
            DataCopy(yGm[place], out[shift], TILE);
        }
        Order<HardEvent::MTE3_V>();
        Order<HardEvent::V_MTE2>();
        if (mistake == FLAG_LEFT) SetFlag<HardEvent::MTE2_S>(EVENT_ID1);
    }
}
