// Copies out each field of a tiling that has every kind of field.
#include "kernel_operator.h"

constexpr int AXES = 2;
enum class Mode : uint8_t { FAST, EXACT };
using Count = uint32_t;

#pragma pack(push, 1)
struct Axis {
    uint8_t tag;
    int64_t stride;
};
#pragma pack(pop)

struct Common {
    int16_t base = 3;
};

class Everything : public Common {
public:
    static constexpr int kNotAField = 1;
    Count Twice() const { return 2 * count; }

    bool flag;
    Count count;
    Mode mode;
    half small;
    bfloat16_t coarse;
    float scale;
    Axis axes[AXES];
    uint16_t grid[2][3];
    union {
        int32_t rows;
        uint8_t raw[4];
    };
    uint64_t huge;
};

extern "C" __global__ __aicore__ void entry(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(Everything);
    const auto& t = *reinterpret_cast<const __gm__ Everything*>(tiling);
    const int64_t fields[] = {t.base, t.flag, t.Twice(), int64_t(t.mode), int64_t(t.small * 2), int64_t(t.coarse),
                              int64_t(t.scale * 4), t.axes[1].tag, t.axes[1].stride, t.grid[1][0], t.grid[1][2],
                              t.rows, int64_t(t.huge >> 60)};
    __builtin_memcpy(y, fields, sizeof(fields));
#ifdef CUBE
    AscendC::Mmad();
#endif
}
