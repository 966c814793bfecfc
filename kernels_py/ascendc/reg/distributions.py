"""The loads and stores that spread, repeat, pack or weave elements on the way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernels_py.ascendc.reg import transfers
from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.reg.lanes import Operand, Result, woven
from kernels_py.ascendc.reg.values import at_scope_end, never_written, validity
from kernels_py.core import register_access
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.faults import NotEmulated
from kernels_py.core.registers import Register
from kernels_py.core.unified_buffer import LocalBuffer
from kernels_py.core.validity import DEFINED

TWO_REGISTERS = "RegTraitNumTwo"
"""In place of a distribution: 64-bit elements whose words lie in two registers."""

_ZERO = -1


class Load(NamedTuple):
    nbytes: int
    sources: tuple[Array, ...]
    """For each register, the byte in memory that each of its bytes takes, or _ZERO."""


def _load(size: int, elements: int, *sources: Callable[[Array], Array]) -> Load:
    """Each of `sources` takes a register's lane numbers to the elements that they get."""
    lanes = np.arange(REPEAT // size)
    picks = [source(lanes)[:, None] for source in sources]
    places = [np.where(pick < 0, _ZERO, pick * size + np.arange(size)).ravel() for pick in picks]
    return Load(size * elements, tuple(places))


def _unpacking(size: int, ratio: int) -> Load:
    return _load(size, REPEAT // size // ratio, lambda i: np.where(i % ratio, _ZERO, i // ratio))


_REPEATED_BYTES = {"DIST_BRC_B8": 1, "DIST_BRC_B16": 2, "DIST_BRC_B32": 4, "DIST_BLK": BLOCK}
_PICKING = {
    **{f"DIST_US_B{8 * s}": _load(s, REPEAT // s // 2, lambda i: i // 2) for s in (1, 2)},
    **{f"DIST_DS_B{8 * s}": _load(s, 2 * REPEAT // s, lambda i: 2 * i) for s in (1, 2)},
    **{f"DIST_UNPACK_B{8 * s}": _unpacking(s, 2) for s in (1, 2, 4)},
    **{f"DIST_E2B_B{8 * s}": _load(s, 8, lambda i: i * 8 // len(i)) for s in (2, 4)},
    **{
        f"DIST_DINTLV_B{8 * s}": _load(s, 2 * REPEAT // s, lambda i: 2 * i, lambda i: 2 * i + 1)
        for s in (1, 2, 4)
    },
    "DIST_UNPACK4_B8": _unpacking(1, 4),
}
LOADS = (*_REPEATED_BYTES, *_PICKING)

_KEPT_OF_LANE = {
    **{f"DIST_NORM_B{8 * s}": (s, s) for s in (1, 2, 4)},
    **{f"DIST_PACK_B{8 * s}": (s // 2, s) for s in (2, 4, 8)},
    "DIST_PACK4_B32": (1, 4),
}
_FIRST_ELEMENT = {f"DIST_FIRST_ELEMENT_B{8 * s}": s for s in (1, 2, 4)}
_WOVEN = {f"DIST_INTLV_B{8 * s}": s for s in (1, 2, 4)}
STORES = (*_KEPT_OF_LANE, *_FIRST_ELEMENT, *_WOVEN)


def load(core: Core, buffer: LocalBuffer, start: int, dist: str) -> Result:
    if nbytes := _REPEATED_BYTES.get(dist):
        transfers.require_aligned(buffer, start, nbytes)
        register = register_access.load(core, buffer, start, nbytes)
        register.data *= REPEAT // nbytes
        register.valid = register.valid and register.valid * (REPEAT // nbytes)
        return register
    if dist not in _PICKING:
        raise NotEmulated(f"LoadDist::{dist}")
    nbytes, sources = _PICKING[dist]
    transfers.require_aligned(buffer, start, min(nbytes, BLOCK))
    first, *second = (_distributed(core, buffer, start, nbytes, places) for places in sources)
    return (first, second[0]) if second else first


def store(
    core: Core,
    dtype: DType,
    address: int,
    source: Operand,
    offset: int,
    mask: Mask | None,
    dist: str,
) -> None:
    buffer, start = core.ub.nearest(address), address + offset
    if dist not in STORES and dist != TWO_REGISTERS:
        raise NotEmulated(f"StoreDist::{dist}")
    transfers.require_aligned(buffer, start, _FIRST_ELEMENT.get(dist, BLOCK))
    if isinstance(source, tuple):
        _store_two(core, buffer, start, source, mask, dist)
    elif dist in _FIRST_ELEMENT:
        size, register = _FIRST_ELEMENT[dist], source or never_written(core, Register)
        register.live = max(register.live, size)
        valid = register.valid
        register_access.store(
            core, buffer, start, register.data[:size], valid and valid[:size], register
        )
    else:
        kept, size = _KEPT_OF_LANE[dist]
        if dtype.itemsize == 8 and kept == size:
            # The vendor's header gives both words of an element its bit.
            kept = size = 8
        store_lanes(core, buffer, start, source or never_written(core, Register), mask, size, kept)


def store_lanes(
    core: Core,
    buffer: LocalBuffer,
    start: int,
    register: Register,
    mask: Mask | None,
    size: int,
    kept: int,
) -> None:
    """Write the low `kept` bytes of each enabled lane `i` at `start + i * kept`."""
    data = np.frombuffer(register.data, U8).reshape(-1, size)[:, :kept]
    nbytes = mask.leading[size] if mask else -1
    if nbytes > 0:
        register.live = max(register.live, nbytes)
        lanes, valid = nbytes // size, None
        if register.valid is not None:
            valid = validity(register).reshape(-1, size)[:lanes, :kept].tobytes()
        register_access.store(core, buffer, start, data[:lanes].tobytes(), valid, register)
    elif nbytes < 0:
        starts = start + kept * np.arange(len(data))
        valid_rows = validity(register).reshape(-1, size)[:, :kept]
        transfers.store_rows(core, buffer, starts, data, valid_rows, register, mask)


def _distributed(
    core: Core, buffer: LocalBuffer, start: int, nbytes: int, places: Array
) -> Register:
    register = register_access.load(core, buffer, start, nbytes)
    register.data = np.frombuffer(register.data + b"\0", U8)[places].tobytes()
    if register.valid is not None:
        register.valid = np.frombuffer(register.valid + bytes([DEFINED]), U8)[places].tobytes()

    def count_in_memory() -> None:
        register.live = int(places[: register.live].max(initial=_ZERO)) + 1

    at_scope_end(core, count_in_memory)
    return register


def _store_two(
    core: Core, buffer: LocalBuffer, start: int, pair: Operand, mask: Mask | None, dist: str
) -> None:
    assert isinstance(pair, tuple)
    lane = UNSIGNED_OF_SIZE[_WOVEN.get(dist, 4)]
    evens, odds = registers = tuple([each or never_written(core, Register) for each in pair])
    data = woven(np.frombuffer(evens.data, lane), np.frombuffer(odds.data, lane)).view(U8)
    valid = woven(validity(evens).view(lane), validity(odds).view(lane)).view(U8)
    both = transfers.joined(core, registers)
    if dist == TWO_REGISTERS:
        starts = start + np.arange(0, 2 * REPEAT, 8)
        transfers.store_rows(
            core, buffer, starts, data.reshape(-1, 8), valid.reshape(-1, 8), both, mask
        )
    else:
        both.live = REPEAT
        register_access.store(core, buffer, start, data.tobytes(), valid.tobytes(), both)
    for register in registers:
        register.live = max(register.live, both.live)
