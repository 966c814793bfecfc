"""Computing masks from masks, bit by bit, and moving them to and from memory."""

from collections.abc import Callable
from itertools import product

import numpy as np

from kernels_py.ascendc.reg import transfers
from kernels_py.ascendc.reg.distributions import require_aligned
from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.reg.lanes import woven
from kernels_py.ascendc.reg.rearrange import Deal, deinterleaved, demands_of, interleaved
from kernels_py.ascendc.reg.unaligned import Carry, StoreUnAlign
from kernels_py.ascendc.reg.values import (
    Demand,
    at_scope_end,
    derive,
    never_written,
    pass_back,
    same_bytes,
    validity,
)
from kernels_py.ascendc.registry import register, register_call
from kernels_py.core.aicore import Core
from kernels_py.core.checks import ranges
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import BOOL, U8, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.registers import Register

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
        bits = formula(*map(_bits, masks))
        defined = None
        if any(mask.valid is not None for mask in masks):
            guesses = [_guesses(mask) for mask in masks]
            agree = [formula(*guess) == bits for guess in product(*guesses)]
            defined = np.logical_and.reduce(agree)
        return derive(core, Mask, bits, defined, masks, same_bytes)

    return meaning


for _name, _formula in LOGIC.items():
    register(f"Reg::{_name}", _logic(_formula))


@register_call
def MaskPack(core: Core, part: str, source: Mask | None) -> Mask:
    """The even bits, in one half of a mask whose other half is zero."""
    first = 0 if part == "LOWEST" else _HALF
    return _moved(
        core,
        source,
        lambda bits: np.pad(bits[::2], (first, _HALF - first)),
        lambda live: min(max(2 * (live - first), 0), REPEAT),
    )


@register_call
def MaskUnPack(core: Core, part: str, source: Mask | None) -> Mask:
    first = 0 if part == "LOWEST" else _HALF
    return _moved(
        core,
        source,
        lambda bits: woven(bits[first : first + _HALF], np.zeros(_HALF, BOOL)),
        lambda live: first + (live + 1) // 2,
    )


@register_call
def MaskInterleave(core: Core, dtype: DType, a: Mask | None, b: Mask | None) -> tuple[Mask, ...]:
    return _dealt(core, dtype, a, b, interleaved)


@register_call
def MaskDeInterleave(core: Core, dtype: DType, a: Mask | None, b: Mask | None) -> tuple[Mask, ...]:
    return _dealt(core, dtype, a, b, deinterleaved)


def _load(core: Core, address: int, offset: int, dist: str) -> Mask:
    """DIST_US takes each bit twice, and DIST_DS every other one."""
    nbytes = {"DIST_NORM": BLOCK, "DIST_US": BLOCK // 2, "DIST_DS": 2 * BLOCK}[dist]
    buffer, start = core.ub.nearest(address), address + offset
    require_aligned(buffer, start, min(nbytes, BLOCK))
    loaded = transfers.load(core, buffer, start, nbytes)
    picks = np.arange(REPEAT) * nbytes // BLOCK
    bits = np.unpackbits(np.frombuffer(loaded.data, U8), bitorder="little")[picks]
    defined = None if loaded.valid is None else np.frombuffer(loaded.valid, U8)[picks // 8]
    loaded.valid = None if defined is None else defined.tobytes()
    mask = derive(core, Mask, bits, defined, (loaded,), lambda live: int(picks[live - 1]) // 8 + 1)
    at_scope_end(core, lambda: setattr(loaded, "holder", mask.holder))
    return mask


def _store(core: Core, address: int, source: Mask | None, offset: int, dist: str) -> None:
    """DIST_PACK keeps every other bit."""
    step = 1 if dist == "DIST_NORM" else 2
    buffer, start = core.ub.nearest(address), address + offset
    require_aligned(buffer, start, BLOCK // step)
    packed = _packed(core, source, step)
    transfers.store(core, buffer, start, packed.data, packed.valid, packed)


def _append(
    core: Core, dtype: DType, address: int, source: Mask | None, carry: Carry | None
) -> Carry:
    """A bit for each lane."""
    size = dtype.itemsize
    ranges.require("the element's size", size, 4, 2)
    require_aligned(core.ub.nearest(address), address, BLOCK // size)
    return StoreUnAlign(dtype, address, _packed(core, source, size), carry, BLOCK // size // size)


def _packed(core: Core, source: Mask | None, step: int) -> Register:
    mask = source or never_written(core, Mask)
    data = np.packbits(_bits(mask)[::step], bitorder="little")
    # Validity is kept by the byte, and the last byte of a row of bits is seldom full. Calling that
    # byte undefined would blame a kernel for bits that it never reads.
    defined = validity(mask)[::step].reshape(-1, 8)[:, 0]
    packed = Register(data.tobytes(), defined.tobytes(), core.run.step, (mask,), mask.tainted_at)
    packed.holder, mask.live = mask.holder, REPEAT
    return packed


register("Reg::LoadAlign<MaskDist>", _load)
register("Reg::StoreAlign<MaskDist>", _store)
register("Reg::StoreUnAlign<MaskReg>", _append)


def _bits(mask: Mask) -> Array:
    return np.frombuffer(mask.data, BOOL)


def _holes(mask: Mask) -> Array:
    holes: Array = validity(mask) == 0
    return holes


def _guesses(mask: Mask) -> list[Array]:
    bits = _bits(mask)
    return [bits] if mask.valid is None else [bits & ~_holes(mask), bits | _holes(mask)]


def _moved(core: Core, source: Mask | None, move: Callable[[Array], Array], demand: Demand) -> Mask:
    mask = source or never_written(core, Mask)
    defined = None if mask.valid is None else ~move(_holes(mask))
    return derive(core, Mask, move(_bits(mask)), defined, (mask,), demand)


def _dealt(
    core: Core, dtype: DType, a: Mask | None, b: Mask | None, deal: Deal
) -> tuple[Mask, ...]:
    ranges.require("the element's size", dtype.itemsize, 4, 1)
    group = UNSIGNED_OF_SIZE[dtype.itemsize]
    sources = a or never_written(core, Mask), b or never_written(core, Mask)
    bits = deal(*[_bits(source).view(group) for source in sources])
    valid = deal(*[validity(source).view(group) for source in sources])
    masks = tuple(
        [derive(core, Mask, bits[which], valid[which], sources, None) for which in (0, 1)]
    )
    for which, mask in enumerate(masks):
        for source, demand in zip(sources, demands_of(deal, dtype.itemsize, which), strict=True):
            pass_back(core, mask, (source,), demand)
    return masks
