// The 64-bit Duplicate that broadcast.h takes from its neighbour of this name. It makes the same
// calls, so it needs the same 512 bytes of scratch and also rounds its last write up to a block.
#pragma once

template <typename T>
__aicore__ inline void Duplicate(const LocalTensor<T> &dst, T value, uint32_t count,
                                 LocalTensor<uint8_t> &scratch)
{
    constexpr uint32_t side = ONE_BLK_SIZE / sizeof(uint16_t);
    constexpr uint32_t lanes = ONE_REPEAT_BYTE_SIZE / sizeof(uint16_t);

    // Row i of a square holds quarter i % 4, so each row of its transpose is the value four times.
    const LocalTensor<uint16_t> square = scratch.ReinterpretCast<uint16_t>();
    for (uint32_t row = 0; row < side; ++row) {
        const uint16_t quarter = static_cast<uint16_t>(static_cast<uint64_t>(value) >> row % 4 * 16);
        AscendC::Duplicate(square[row * side], quarter, side);
    }
    PipeBarrier<PIPE_V>();
    Transpose(square, square);
    PipeBarrier<PIPE_V>();

    const LocalTensor<uint16_t> quarters = dst.template ReinterpretCast<uint16_t>();
    const CopyRepeatParams sameBlock{1, 0, DEFAULT_REPEAT_STRIDE, 0};
    for (uint32_t done = 0; done < 4 * count;) {
        const uint32_t left = 4 * count - done;
        const uint32_t mask = left < lanes ? (left + side - 1) / side * side : lanes;
        const uint32_t fitting = left < lanes ? 1 : left / lanes;
        const uint32_t repeats = fitting < MAX_REPEAT_TIME ? fitting : MAX_REPEAT_TIME;
        Copy(quarters[done], square, mask, repeats, sameBlock);
        PipeBarrier<PIPE_V>();
        done += mask * repeats;
    }
}
