"""The driver of every call whose result in a lane depends only on its sources in that lane."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from kernels_py.ascendc import blank_data
from kernels_py.ascendc.registry import struct
from kernels_py.ascendc.support import Support
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.walk import Extent, walk
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8, Array, DType, Scalar, as_element
from kernels_py.core.faults import Fault
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region, strided
from kernels_py.core.sharing import Sharing

Compute = Callable[..., Array]
Operand = LocalTensor | Scalar
Walked = tuple[list[Region], Sharing]


@struct
class FirstElement(NamedTuple):
    """A scalar operand that the 950's vector pipe reads from a tensor."""

    tensor: LocalTensor

    def repeated(self, core: Core, lanes: int) -> Region:
        size = self.tensor.dtype.itemsize
        return strided(*self.tensor.locate(core, size), size, (lanes, 0))


def lanewise(
    core: Core, compute: Compute, dst: LocalTensor, sources: Sequence[LocalTensor], extent: Extent
) -> None:
    """`compute` takes an array for each source, and gives one of the destination's dtype."""
    if walked := walk(core, (dst, *sources), extent):
        apply(core, compute, walked, sources)


def with_scalars(
    core: Core,
    compute: Compute,
    dst: LocalTensor,
    operands: Sequence[Operand | FirstElement],
    extent: Extent,
    multiplies: bool = False,
) -> None:
    """As `lanewise`, where an operand may be a scalar."""
    if walked := walk_operands(core, dst, operands, extent):
        plain = [each.tensor if isinstance(each, FirstElement) else each for each in operands]
        compute, sources = bind_scalars(compute, plain)
        apply(core, compute, walked, sources, plain if multiplies else ())


def walk_operands(
    core: Core, dst: LocalTensor, operands: Sequence[Operand | FirstElement], extent: Extent
) -> Walked | None:
    """The destination's bytes, and those of each of two operands that is in memory."""
    tensors = [each for each in operands if isinstance(each, LocalTensor)]
    if walked := walk(core, (dst, *tensors), extent):
        regions, sharing = walked
        for position, each in enumerate(operands, 1):
            if isinstance(each, FirstElement):
                regions.insert(position, each.repeated(core, sharing.lanes))
    return walked


def apply(
    core: Core,
    compute: Compute,
    walked: Walked,
    sources: Sequence[LocalTensor],
    factors: Sequence[Operand] = (),
) -> None:
    """`factors` are two operands that `compute` multiplies. They lead `sources`, if tensors."""
    (write, *reads), sharing = walked
    core.access(V, tuple(reads), write, sharing)
    if core.run.pace and blank_data.is_passed_on(core.run, reads, write):
        return
    values = compute(*map(_elements, reads, sources))
    defined = defined_lanes(reads, sharing.lanes)
    if defined is not None and factors and values.dtype.kind in "iu":
        defined = defined | _times_zero(reads, factors, values.dtype, sharing.lanes)
    store(write, values, defined)


def _times_zero(
    reads: Sequence[Region], factors: Sequence[Operand], dtype: DType, lanes: int
) -> Array:
    """The lanes in which a factor is a defined zero, and every term that is added is defined."""
    remaining = iter(reads)
    zero = np.zeros(lanes, U8)
    for factor in factors:
        if isinstance(factor, LocalTensor):
            read = next(remaining)
            defined = defined_lanes((read,), lanes)
            zero |= (_elements(read, factor) == 0) & (True if defined is None else defined)
        else:
            zero |= as_element(factor, dtype) == 0
    terms = defined_lanes(list(remaining), lanes)
    return zero if terms is None else zero & terms


def _elements(read: Region, source: LocalTensor) -> Array:
    return read.read().view(source.dtype)


def store(write: Region, values: Array, defined: Array | None) -> None:
    """Write elements, with whether each is defined."""
    write.write(values.view(U8), None if defined is None else defined.repeat(values.itemsize))


def bind_scalars(
    compute: Compute, operands: Sequence[Operand]
) -> tuple[Compute, list[LocalTensor]]:
    """The tensors among `operands`, and `compute` as a function of those alone."""
    tensors = [each for each in operands if isinstance(each, LocalTensor)]
    scalars = [
        None if isinstance(each, LocalTensor) else as_element(each, tensors[0].dtype)
        for each in operands
    ]

    def bound(*arrays: Array) -> Array:
        remaining = iter(arrays)
        return compute(*[next(remaining) if each is None else each for each in scalars])

    return bound, tensors


def require_form(core: Core, support: Support, dtype: DType, extent: Sequence[Any]) -> None:
    support.require(core, dtype)
    if len(extent) > 1 and dtype.itemsize in (1, 8):
        raise Fault("range", f"only the count form of this call takes {dtype.name}")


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
