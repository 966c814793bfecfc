"""Weaving two tensors together, and dealing their elements out again."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kernels_py.ascendc.registry import call
from kernels_py.ascendc.support import supports
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.type_sets import NUMBERS
from kernels_py.checks import ranges
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array
from kernels_py.core.faults import Fault
from kernels_py.core.pipes import V

_SUPPORT = supports("Interleave", "DeInterleave", on_950=NUMBERS)


@call
def Interleave(
    core: Core, dst0: LocalTensor, dst1: LocalTensor, a: LocalTensor, b: LocalTensor, count: int
) -> None:
    """The elements a0, b0, a1, b1 and so on, with the first `count` in `dst0`."""
    _deal(core, (dst0, dst1), (a, b), count, (2, -1))


@call
def DeInterleave(core: Core, evens: LocalTensor, odds: LocalTensor, *rest: Any) -> None:
    """From one or two sources, each with the count that follows them."""
    *sources, count = rest
    _deal(core, (evens, odds), sources, count, (-1, 2))


def _deal(
    core: Core,
    targets: Sequence[LocalTensor],
    sources: Sequence[LocalTensor],
    count: int,
    shape: tuple[int, int],
) -> None:
    """The sources, end to end, are a matrix of this shape. The targets get its transpose."""
    dtype = targets[0].dtype
    _SUPPORT.require(core, dtype)
    ranges.require("count", count, ranges.INT32)
    if count % 2:
        raise Fault("range", f"count is {count}, and must be even")
    if count == 0:
        ranges.note_empty(core)
        return
    nbytes = count * dtype.itemsize
    reads = tuple([source.region(core, nbytes) for source in sources])
    writes = [target.region(core, nbytes * len(sources) // 2) for target in targets]
    for write in writes:
        core.access(V, reads, write)

    def moved(parts: list[Array]) -> Array:
        elements = np.concatenate(parts).view(UNSIGNED_OF_SIZE[dtype.itemsize])
        return elements.reshape(shape).T.copy().view(U8).reshape(2, -1)

    data = moved([read.read() for read in reads])
    known = [read.defined() for read in reads]
    valid = moved([np.ones(nbytes, U8) if each is None else each for each in known])
    for write, own, defined in zip(writes, data, valid, strict=True):
        write.write(own, defined)
