"""The loads and stores that spread, repeat, pack or weave elements on the way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from kernels_py.ascendc.reg import transfers
from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.reg.lanes import Operand, Result, woven
from kernels_py.ascendc.reg.values import at_scope_end, never_written, require_one_row, validity
from kernels_py.core import register_access
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.faults import NotEmulated
from kernels_py.core.registers import Register
from kernels_py.core.rows import Numbers, least, most
from kernels_py.core.unified_buffer import LocalBuffer
from kernels_py.core.validity import DEFINED, UNDEFINED, Bytes

TWO_REGISTERS = "RegTraitNumTwo"
"""In place of a distribution: 64-bit elements whose words lie in two registers."""

_ZERO = -1


class Source(NamedTuple):
    places: Array
    """The byte in memory that each byte of a register takes, or _ZERO."""
    reach: Array
    """By a count of the register's leading bytes, the leading bytes in memory that they take."""


class Load(NamedTuple):
    nbytes: int
    sources: tuple[Source, ...]


def _load(size: int, elements: int, *sources: Callable[[Array], Array]) -> Load:
    """Each of `sources` takes a register's lane numbers to the elements that they get."""
    lanes = np.arange(REPEAT // size)
    picks = [source(lanes)[:, None] for source in sources]
    places = [np.where(pick < 0, _ZERO, pick * size + np.arange(size)).ravel() for pick in picks]
    reaches = [np.append(0, np.maximum.accumulate(each) + 1) for each in places]
    return Load(size * elements, tuple(map(Source, places, reaches)))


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


def load(core: Core, address: Numbers, offset: Numbers, dist: str) -> Result:
    buffer, start = transfers.buffer_at(core, address), address + offset
    if dist == "DIST_NORM":
        transfers.require_aligned(buffer, start, BLOCK)
        return transfers.load(core, buffer, start, REPEAT)
    if nbytes := _REPEATED_BYTES.get(dist):
        transfers.require_aligned(buffer, start, nbytes)
        register = transfers.load(core, buffer, start, nbytes)
        register.data = _repeated(register.data, nbytes)
        register.valid = register.valid and _repeated(register.valid, nbytes)
        return register
    if dist not in _PICKING:
        raise NotEmulated(f"LoadDist::{dist}")
    nbytes, sources = _PICKING[dist]
    transfers.require_aligned(buffer, start, min(nbytes, BLOCK))
    first, *second = (_distributed(core, buffer, start, nbytes, source) for source in sources)
    return (first, second[0]) if second else first


def store(
    core: Core,
    dtype: DType,
    address: Numbers,
    source: Operand,
    offset: Numbers,
    mask: Mask | None,
    dist: str,
) -> None:
    buffer, start = transfers.buffer_at(core, address), address + offset
    if dist not in STORES and dist not in (TWO_REGISTERS, "DIST_NORM"):
        raise NotEmulated(f"StoreDist::{dist}")
    transfers.require_aligned(buffer, start, _FIRST_ELEMENT.get(dist, BLOCK))
    if isinstance(source, tuple):
        require_one_row(core)
        _store_two(core, buffer, start, source, mask, dist)
    elif dist in _FIRST_ELEMENT:
        size, register = _FIRST_ELEMENT[dist], source or never_written(core, Register)
        register.live = most(register.live, size)
        transfers.store_leading(core, buffer, start, register.data, register.valid, size, register)
    else:
        kept, size = _KEPT_OF_LANE.get(dist) or (dtype.itemsize, dtype.itemsize)
        if dtype.itemsize == 8 and kept == size:
            # The vendor's header gives both words of an element its bit.
            kept = size = 8
        store_lanes(core, buffer, start, source or never_written(core, Register), mask, size, kept)


def store_lanes(
    core: Core,
    buffer: LocalBuffer,
    start: Numbers,
    register: Register,
    mask: Mask | None,
    size: int,
    kept: int,
) -> None:
    """Write the low `kept` bytes of each enabled lane `i` at `start + i * kept`."""
    nbytes = mask.leading[size] if mask else -1
    if type(nbytes) is int and nbytes < 0:
        require_one_row(core)
        rows = np.frombuffer(register.data, U8).reshape(-1, size)[:, :kept]
        starts = start + kept * np.arange(len(rows))
        valid_rows = validity(register).reshape(-1, size)[:, :kept]
        transfers.store_rows(core, buffer, starts, rows, valid_rows, register, mask)
        return
    register.live = most(register.live, nbytes)
    data, valid = register.data, register.valid
    if kept < size:
        data, valid = _low_bytes(data, size, kept), valid and _low_bytes(valid, size, kept)
        nbytes = nbytes // size * kept
    transfers.store_leading(core, buffer, start, data, valid, nbytes, register)


def _low_bytes(lanes: Bytes, size: int, kept: int) -> bytes:
    return np.frombuffer(lanes, UNSIGNED_OF_SIZE[size]).astype(UNSIGNED_OF_SIZE[kept]).tobytes()


def _repeated(pieces: Bytes, nbytes: int) -> Bytes:
    """Each piece of `nbytes` fills a row."""
    if len(pieces) == nbytes:
        return pieces * (REPEAT // nbytes)
    return np.frombuffer(pieces, f"V{nbytes}").repeat(REPEAT // nbytes).tobytes()


def _distributed(
    core: Core, buffer: LocalBuffer, start: Numbers, nbytes: int, source: Source
) -> Register:
    def picked(memory: Bytes, for_zero: int) -> bytes:
        table = np.empty((len(memory) // nbytes, nbytes + 1), U8)
        table[:, :-1], table[:, _ZERO] = np.frombuffer(memory, U8).reshape(-1, nbytes), for_zero
        return table.take(source.places, axis=1).tobytes()

    register = transfers.load(core, buffer, start, nbytes)
    register.data = picked(register.data, 0)
    if register.valid is not None:
        valid = picked(register.valid, DEFINED)
        register.valid = valid if UNDEFINED in valid else None

    def count_in_memory() -> None:
        reach = source.reach[least(register.live, REPEAT)]
        register.live = reach if reach.ndim else int(reach)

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
