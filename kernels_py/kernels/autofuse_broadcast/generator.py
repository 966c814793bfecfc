"""What graph-autofusion's code generator passes to Broadcast."""

from collections.abc import Sequence
from math import prod

from kernels_py.core.chips import BLOCK
from kernels_py.core.integers import round_up

BASE_SCRATCH_BYTES = 8192
LAYOUTS = ("BK", "KB", "KBK", "BKB", "KBKB", "BKBK")
"""The runs of kept (K) and broadcast (B) axes that it emits a call for."""


def call_shapes(layout: str, sizes: Sequence[int]) -> tuple[list[int], list[int]]:
    """The source and destination shapes for runs of these sizes."""
    before = [size if run == "K" else 1 for run, size in zip(layout, sizes, strict=True)]
    padding = [1] if layout == "BKB" else []
    return padding + before, [*padding, *sizes]


def is_generated(before: Sequence[int], after: Sequence[int], stride: int, itemsize: int) -> bool:
    block = BLOCK // itemsize
    shapes = (list(before), list(after))
    return (
        after[-1] % block == 0
        and stride in (1, block, 2 * block)
        and any(
            call_shapes(runs, after[-len(runs) :]) == shapes
            for runs in LAYOUTS
            if len(runs) <= len(after)
        )
    )


def scratch_bytes(before: Sequence[int], after: Sequence[int], itemsize: int) -> int:
    """The scratch that it reserves. Sharing with other operators can only enlarge it."""
    if before[-1] != 1:
        return BASE_SCRATCH_BYTES
    padded_count = prod(after[:-1]) * round_up(after[-1], BLOCK // itemsize)
    if itemsize == 1:
        # Room for both tensors as float16.
        return BASE_SCRATCH_BYTES + 2 * (round_up(prod(before), 16) + padded_count)
    return BASE_SCRATCH_BYTES + (padded_count * itemsize if len(after) == 4 else 0)
