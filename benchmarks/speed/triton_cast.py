"""Triton's interpreter looks names up in a kernel's module, so this one has its own."""

import triton
import triton.language as tl


@triton.jit
def kernel(x, y, count, tile: tl.constexpr):
    offsets = tl.program_id(0) * tile + tl.arange(0, tile)
    inside = offsets < count
    tl.store(y + offsets, tl.load(x + offsets, mask=inside).to(tl.float16), mask=inside)
