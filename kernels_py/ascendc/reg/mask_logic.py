"""Computing masks from masks, bit by bit."""

from collections.abc import Callable
from itertools import product

import numpy as np

from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.reg.lanes import woven
from kernels_py.ascendc.reg.rearrange import Deal, deinterleaved, demands_of, interleaved
from kernels_py.ascendc.reg.values import (
    Demand,
    by_row,
    derive,
    never_written,
    pass_back,
    row_count,
    same_bytes,
    validity,
)
from kernels_py.ascendc.registry import register, register_call
from kernels_py.checks import ranges
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.rows import least, most

_HALF = REPEAT // 2

LOGIC: dict[str, Callable[..., Array]] = {
    "MaskNot": lambda a, mask: ~a & mask,
    "MaskAnd": lambda a, b, mask: a & b & mask,
    "MaskOr": lambda a, b, mask: (a | b) & mask,
    "MaskXor": lambda a, b, mask: (a ^ b) & mask,
    "MaskSel": lambda a, b, mask: a & mask | b & ~mask,
    "MaskMov": lambda a, mask=True: a & mask,
}


def _logic(formula: Callable[..., Array]) -> Callable[..., Mask]:
    def meaning(core: Core, *sources: Mask | None) -> Mask:
        """A bit is defined if it comes out the same whatever the undefined bits are."""
        masks = tuple([source or never_written(core, Mask) for source in sources])
        bits = formula(*[mask.bits for mask in masks])
        defined = None
        if any(mask.valid is not None for mask in masks):
            guesses = [_guesses(mask) for mask in masks]
            agree = [formula(*guess) == bits for guess in product(*guesses)]
            defined = np.logical_and.reduce(agree)
        return derive(core, Mask, bits, defined, masks, same_bytes)

    return meaning


MaskNot = register("Reg::MaskNot", _logic(LOGIC["MaskNot"]))
MaskAnd = register("Reg::MaskAnd", _logic(LOGIC["MaskAnd"]))
MaskOr = register("Reg::MaskOr", _logic(LOGIC["MaskOr"]))
MaskXor = register("Reg::MaskXor", _logic(LOGIC["MaskXor"]))
MaskSel = register("Reg::MaskSel", _logic(LOGIC["MaskSel"]))
MaskMov = register("Reg::MaskMov", _logic(LOGIC["MaskMov"]))


@register_call
def MaskPack(core: Core, part: str, source: Mask | None) -> Mask:
    """The even bits, in one half of a mask whose other half is zero."""
    first = 0 if part == "LOWEST" else _HALF
    return _moved(
        core,
        source,
        lambda bits: np.pad(by_row(core, bits[::2]), ((0, 0), (first, _HALF - first))),
        lambda live: least(most(2 * (live - first), 0), REPEAT),
    )


@register_call
def MaskUnPack(core: Core, part: str, source: Mask | None) -> Mask:
    first = 0 if part == "LOWEST" else _HALF

    def spread(bits: Array) -> Array:
        half = by_row(core, bits)[:, first : first + _HALF].ravel()
        return woven(half, np.zeros_like(half))

    return _moved(core, source, spread, lambda live: first + (live + 1) // 2)


@register_call
def MaskInterleave(core: Core, dtype: DType, a: Mask | None, b: Mask | None) -> tuple[Mask, ...]:
    return _dealt(core, dtype, a, b, interleaved)


@register_call
def MaskDeInterleave(core: Core, dtype: DType, a: Mask | None, b: Mask | None) -> tuple[Mask, ...]:
    return _dealt(core, dtype, a, b, deinterleaved)


def _undefined_bits(mask: Mask) -> Array:
    undefined_bits: Array = validity(mask) == 0
    return undefined_bits


def _guesses(mask: Mask) -> list[Array]:
    bits = mask.bits
    return (
        [bits]
        if mask.valid is None
        else [bits & ~_undefined_bits(mask), bits | _undefined_bits(mask)]
    )


def _moved(core: Core, source: Mask | None, move: Callable[[Array], Array], demand: Demand) -> Mask:
    mask = source or never_written(core, Mask)
    defined = None if mask.valid is None else ~move(_undefined_bits(mask))
    return derive(core, Mask, move(mask.bits), defined, (mask,), demand)


def _dealt(
    core: Core, dtype: DType, a: Mask | None, b: Mask | None, deal: Deal
) -> tuple[Mask, ...]:
    ranges.require("the element's size", dtype.itemsize, 4, 1)
    group = UNSIGNED_OF_SIZE[dtype.itemsize]
    first, second = sources = a or never_written(core, Mask), b or never_written(core, Mask)
    bits = deal(first.bits.view(group), second.bits.view(group), row_count(core))
    valid = deal(validity(first).view(group), validity(second).view(group), row_count(core))
    masks = tuple(
        [derive(core, Mask, bits[which], valid[which], sources, None) for which in (0, 1)]
    )
    for which, mask in enumerate(masks):
        for source, demand in zip(sources, demands_of(deal, dtype.itemsize, which), strict=True):
            pass_back(core, mask, (source,), demand)
    return masks
