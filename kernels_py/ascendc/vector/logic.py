"""Bitwise calls and shifts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kernels_py.ascendc.lanewise import lanewise, require_form
from kernels_py.ascendc.registry import call
from kernels_py.ascendc.support import Support, supports
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.walk import Extent, walk
from kernels_py.checks import ranges
from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import F16, F32, I16, I32, INTEGERS, U16, U32, Array
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region

_PAIRWISE = supports("And", "Or", on_910b=(I16, U16), on_950=INTEGERS)
_NOT = supports("Not", on_910b=(I16, U16), on_950=INTEGERS | {F16, F32})
_SHIFTS = supports("ShiftLeft", "ShiftRight", on_910b=(I16, U16, I32, U32), on_950=INTEGERS)


@call
def And(core: Core, dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, *extent: Any) -> None:
    _combine(core, np.bitwise_and, 0x00, (dst, src0, src1), extent)


@call
def Or(core: Core, dst: LocalTensor, src0: LocalTensor, src1: LocalTensor, *extent: Any) -> None:
    _combine(core, np.bitwise_or, 0xFF, (dst, src0, src1), extent)


@call
def Not(core: Core, dst: LocalTensor, src: LocalTensor, *extent: Any) -> None:
    if regions := _begin(core, _NOT, (dst, src), extent):
        write, read = regions
        write.write(~read.read(), read.defined())


@call
def ShiftLeft(core: Core, dst: LocalTensor, src: LocalTensor, places: int, *extent: Any) -> None:
    # assumptions.SHIFT_LOSES_SIGN, assumptions.REGISTER_SHIFTS
    keeps_sign = dst.dtype.kind == "i" and core.chip.shifts_keep_sign
    sign = np.iinfo(dst.dtype).min if keeps_sign else 0

    def shift(values: Array, by: int) -> Array:
        if not sign or places > by:
            return values << by
        return (values << by) & ~sign | values & sign

    _shift(core, shift, dst, src, places, extent)


@call
def ShiftRight(core: Core, dst: LocalTensor, src: LocalTensor, places: int, *extent: Any) -> None:
    """The repeat form may end with `roundEn`, which adds the last bit that was shifted out."""
    rounds = len(extent) == 4 and extent[3] and dst.dtype.kind == "i"
    if rounds and not core.chip.has_rounding_shift:
        ranges.require("roundEn", 1, 0)

    def shift(values: Array, by: int) -> Array:
        return (values >> by) + (values >> by - 1 & 1) if rounds and by else values >> by

    _shift(core, shift, dst, src, places, extent[:3])


def _shift(
    core: Core,
    shift: Callable[[Array, int], Array],
    dst: LocalTensor,
    src: LocalTensor,
    places: int,
    extent: Extent,
) -> None:
    require_form(core, _SHIFTS, dst.dtype, extent)
    width = 8 * dst.dtype.itemsize
    ranges.require(
        "the shift", places, max(places, width) if core.chip.shifts_any_distance else width
    )
    lanewise(core, lambda values: shift(values, min(places, width)), dst, (src,), extent)


def _begin(
    core: Core, support: Support, tensors: tuple[LocalTensor, ...], extent: Extent
) -> list[Region] | None:
    require_form(core, support, tensors[0].dtype, extent)
    if walked := walk(core, tensors, extent):
        regions, sharing = walked
        core.access(V, tuple(regions[1:]), regions[0], sharing)
        return regions
    return None


def _combine(
    core: Core,
    operation: np.ufunc,
    deciding: int,
    tensors: tuple[LocalTensor, ...],
    extent: Extent,
) -> None:
    """Validity goes byte by byte, and a `deciding` byte settles the result whatever it meets."""
    if tensors[0].dtype in (I32, U32) and len(extent) == 1 and not core.chip.has_32_bit_logic:
        # The 910B has only the 16-bit instruction, and its count form counts 16-bit units.
        tensors = tuple([tensor.viewed(U16) for tensor in tensors])
    if not (regions := _begin(core, _PAIRWISE, tensors, extent)):
        return
    write, first, second = regions
    left, right = first.read(), second.read()
    known = first.defined(), second.defined()
    defined = None
    if known[0] is not None or known[1] is not None:
        has_left, has_right = (np.uint8(1) if each is None else each for each in known)
        defined = has_left & (has_right | (left == deciding)) | has_right & (right == deciding)
    write.write(operation(left, right), defined)
