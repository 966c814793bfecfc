// Joins the inputs with concat_base.h's routines, one tile of whole rows at a time.
//
// Buffers have their exact sizes. The choice of routine is that of upstream's kernels, except that
// narrow inputs, for which they have a routine outside this header, get a single scatter too.
#include "kernel_operator.h"

#include "concat_base.h"

constexpr uint32_t MAX_STRIDED_INPUTS = 32;

// Sizes are in lanes. An element of eight bytes takes two.
struct ConcatTiling {
    int64_t rows;
    uint32_t tileRows;
    uint32_t pitch;
    uint32_t width;
    uint32_t widestInput;
    uint32_t inputs;
    uint16_t laneBytes;
    uint16_t lanesPerElement;
    uint16_t copyOnly;
    int16_t isNonContiguous;
    int32_t dim;
    uint64_t strideList[MAX_STRIDED_INPUTS];
    uint64_t concatDimList[MAX_STRIDED_INPUTS];
};

struct InputLists {
    const uint64_t *strideList;
    const uint64_t *concatDimList;
};

// What the two accessors read. Upstream has since moved the lists into a member.
struct InputLayout {
    int16_t isNonContiguous;
    int16_t dim;
    const uint64_t *strideList;
    const uint64_t *concatDimList;
    InputLists arrays;
};

template <typename T, typename Index>
__aicore__ inline void Place(const AscendC::LocalTensor<T> &dst, const AscendC::LocalTensor<T> &src,
                             uint32_t rows, uint32_t cols, const ConcatTiling &data)
{
    constexpr uint32_t lanes = Ops::Base::GetVRegSize() / sizeof(Index);
    switch (data.copyOnly ? 0 : (cols + lanes - 1) / lanes) {
        case 1: Concat::ScatterConcat<T, Index, 1>(dst, src, rows, cols, data.pitch); break;
        case 2: Concat::ScatterConcat<T, Index, 2>(dst, src, rows, cols, data.pitch); break;
        case 3: Concat::ScatterConcat<T, Index, 3>(dst, src, rows, cols, data.pitch); break;
        case 4: Concat::ScatterConcat<T, Index, 4>(dst, src, rows, cols, data.pitch); break;
        default: Concat::Copy(dst, src, rows, cols, data.pitch); break;
    }
}

// Rows with no gap between them go as one burst, since the number of bursts is limited.
template <typename T>
__aicore__ inline AscendC::DataCopyExtParams Bursts(uint32_t rows, uint32_t cols, int64_t stride,
                                                    int64_t sourceGap)
{
    const bool isDense = stride == cols;
    const uint16_t count = isDense ? 1 : rows;
    const uint32_t nbytes = (isDense ? rows * cols : cols) * sizeof(T);
    return {count, nbytes, sourceGap, 0, 0};
}

template <typename T, typename Index>
__aicore__ inline void Join(GM_ADDR x, GM_ADDR y, const ConcatTiling &data)
{
    using namespace AscendC;
    constexpr int64_t laneBytes = sizeof(T);
    const InputLayout layout{data.isNonContiguous, static_cast<int16_t>(data.dim), data.strideList,
                             data.concatDimList, {data.strideList, data.concatDimList}};
    ListTensorDesc list(reinterpret_cast<__gm__ void *>(x));
    uint64_t shape[Concat::ARRAY_SIZE] = {};
    TensorDesc<T> desc;
    desc.SetShapeAddr(shape);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> inbound;
    TQue<TPosition::VECOUT, 1> outbound;
    pipe.InitBuffer(inbound, 1, data.tileRows * data.widestInput * laneBytes);
    pipe.InitBuffer(outbound, 1, data.tileRows * data.pitch * laneBytes);
    const DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};

    for (int64_t top = 0; top < data.rows; top += data.tileRows) {
        const uint32_t rows = data.rows - top < data.tileRows ? data.rows - top : data.tileRows;
        LocalTensor<T> dst = outbound.AllocTensor<T>();
        uint32_t left = 0;
        for (uint32_t index = 0; index < data.inputs; ++index) {
            const int64_t size = Concat::GetNonConDimSize(layout, index, list, desc);
            const uint32_t cols = size * data.lanesPerElement;
            const int64_t stride = Concat::GetTensorDim0Stride(layout, index, cols);
            GlobalTensor<T> input;
            input.SetGlobalBuffer(list.GetDataPtr<T>(index));

            LocalTensor<T> src = inbound.AllocTensor<T>();
            const auto load = Bursts<T>(rows, cols, stride, (stride - cols) * laneBytes);
            DataCopyPad<T, PaddingMode::Compact>(src, input[top * stride], load, noPadding);
            inbound.EnQue(src);
            src = inbound.DeQue<T>();
            Place<T, Index>(dst[left], src, rows, cols, data);
            inbound.FreeTensor(src);
            left += cols;
        }
        outbound.EnQue(dst);
        dst = outbound.DeQue<T>();
        GlobalTensor<T> output;
        output.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(y));
        const int64_t spareBlocks = (data.pitch - data.width) * laneBytes / ONE_BLK_SIZE;
        DataCopyPad(output[top * data.width], dst,
                    Bursts<T>(rows, data.width, data.pitch, spareBlocks));
        outbound.FreeTensor(dst);
    }
}

extern "C" __global__ __aicore__ void concat(GM_ADDR x, GM_ADDR y, GM_ADDR workspace,
                                             GM_ADDR tiling)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    REGISTER_TILING_DEFAULT(ConcatTiling);
    GET_TILING_DATA_WITH_STRUCT(ConcatTiling, data, tiling);
    if (data.laneBytes == sizeof(uint8_t)) {
        Join<uint8_t, uint16_t>(x, y, data);
    } else if (data.laneBytes == sizeof(uint16_t)) {
        Join<uint16_t, uint16_t>(x, y, data);
    } else {
        Join<uint32_t, uint32_t>(x, y, data);
    }
}
