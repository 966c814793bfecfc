"""The driver of every call whose result in a lane depends only on its sources in that lane."""

from collections.abc import Callable, Sequence

import numpy as np

from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.walk import Extent, walk
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region


def lanewise(
    core: Core,
    compute: Callable[..., Array],
    dst: LocalTensor,
    sources: Sequence[LocalTensor],
    extent: Extent,
) -> None:
    """`compute` takes an array for each source, and gives one of the destination's dtype."""
    walked = walk(core, (dst, *sources), extent)
    if walked is None:
        return
    (write, *reads), sharing = walked
    core.access(V, tuple(reads), write, sharing)
    operands = [read.read().view(source.dtype) for read, source in zip(reads, sources, strict=True)]
    defined = defined_lanes(reads, sharing.lanes)
    write.write(
        compute(*operands).view(U8), None if defined is None else defined.repeat(dst.dtype.itemsize)
    )


def defined_lanes(reads: Sequence[Region], lanes: int) -> Array | None:
    """For each lane, whether every byte that it reads is defined. None if all are."""
    combined: Array | None = None
    for read in reads:
        if (defined := read.defined()) is not None:
            whole = whole_elements(defined, len(defined) // lanes)
            combined = whole if combined is None else combined & whole
    return combined


def whole_elements(defined: Array, itemsize: int) -> Array:
    """From the validity of bytes to that of elements."""
    every_byte = int.from_bytes(b"\1" * itemsize)
    return np.equal(defined.view(f"u{itemsize}"), every_byte).view(U8)  # type: ignore[no-any-return]
