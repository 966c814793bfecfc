"""Reducing each pair of lanes, each block or each repeat."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from kernels_py.ascendc.lanewise import store
from kernels_py.ascendc.mask import Mask
from kernels_py.ascendc.registry import register
from kernels_py.ascendc.support import Support, supports
from kernels_py.ascendc.tensors import LocalTensor
from kernels_py.ascendc.type_sets import REAL
from kernels_py.ascendc.vector import grid
from kernels_py.ascendc.vector.folding import SUM_ORDER, Folded, fold
from kernels_py.ascendc.walk import offsets, region_of, select
from kernels_py.checks import bounds, ranges
from kernels_py.core.aicore import Core
from kernels_py.core.chips import BLOCK, BLOCKS_PER_REPEAT, REPEAT
from kernels_py.core.dtypes import I16, I32, U16, U32, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.faults import Fault
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region, Scattered, strided
from kernels_py.core.sharing import ANY_OVERLAP, Sharing

_VALUE, _INDEX = "ORDER_ONLY_VALUE", "ORDER_ONLY_INDEX"


class _Grouping(NamedTuple):
    kinds: tuple[str, ...]
    on_950: Collection[DType]
    results: int | None
    """How many one repeat gives. None for one to each pair."""


def _reduce(
    grouping: _Grouping,
    support: Support,
    core: Core,
    kind: str,
    dst: LocalTensor,
    src: LocalTensor,
    mask: Mask,
    repeats: int,
    dst_stride: int,
    block_stride: int,
    repeat_stride: int,
    order: str = _VALUE,
) -> None:
    """`dst_stride` counts in what one repeat writes."""
    support.require(core, src.dtype)
    if kind not in grouping.kinds:
        raise Fault("range", f"this call cannot take the {kind}")
    width = REPEAT // src.dtype.itemsize
    lanes = select(core, mask, repeats, width)
    if lanes.total == 0:
        ranges.note_empty(core)
        return
    if lanes.total > 16 * core.ub.size:
        raise bounds.too_many_lanes(lanes.total)
    results = grouping.results or width // 2
    live = grid.enabled(lanes, width)
    rows = len(live)
    ranges.require_stride(core, "dstRepStride", dst_stride, ranges.UINT16, rows)
    ranges.require_stride(core, "srcBlkStride", block_stride, ranges.UINT16, BLOCKS_PER_REPEAT)
    ranges.require_stride(core, "srcRepStride", repeat_stride, ranges.UINT16, rows)
    order = _VALUE if kind == "SUM" else order
    size = dst.dtype.itemsize
    record = size if order == _VALUE else 4 if order == _INDEX else 2 * size

    live = live.reshape(rows * results, -1)
    # A group with no lane on is skipped by the 910B, and filled by the 950.
    written = np.s_[:] if core.chip.fills_empty_groups else live.any(axis=1)
    read = region_of(core, src, lanes, block_stride, repeat_stride)
    write = _destination(core, dst, rows, results, record, dst_stride, written)
    last_wins = dst_stride == 0 and rows > 1
    sharing = ANY_OVERLAP if last_wins else Sharing(lanes.total, lanes.per_repeat)
    core.access(V, (read,), write, sharing)
    folded = fold(core, kind, read, src.dtype, live, dst.dtype)
    defined = None if folded.defined is None else folded.defined[written]
    store(write, np.ascontiguousarray(_records(folded, order)[written]), defined)


def _destination(
    core: Core, dst: LocalTensor, rows: int, results: int, record: int, stride: int, written: Any
) -> Region:
    span = results * record
    buffer, start = dst.locate(core, min(span, BLOCK))
    if isinstance(written, slice) or written.all():
        return strided(buffer, start, span, (rows, stride * span))
    starts = offsets(np.arange(rows), stride * span)[:, None] + np.arange(results) * record
    return Scattered(buffer, start + starts.reshape(-1)[written], record)


def _records(folded: Folded, order: str) -> Array:
    if order == _VALUE:
        return folded.values
    if order == _INDEX:
        return folded.lanes.astype(U32)
    bits = UNSIGNED_OF_SIZE[folded.values.itemsize]
    pair = folded.values.view(bits), folded.lanes.astype(bits)
    table = np.stack(pair if order == "ORDER_VALUE_INDEX" else pair[::-1], axis=1)
    return table.view(UNSIGNED_OF_SIZE[2 * bits.itemsize]).reshape(-1)


def _define(name: str, grouping: _Grouping, *kind: str) -> Callable[..., None]:
    """With no `kind`, it is the general call, whose first argument is the kind."""
    inexact = SUM_ORDER if "SUM" in (kind or grouping.kinds) and grouping.results else ""
    support = supports(name, on_910b=REAL, on_950=grouping.on_950, inexact=inexact)
    given: Any = kind

    def meaning(core: Core, *arguments: Any) -> None:
        _reduce(grouping, support, core, *given, *arguments)

    return register(name, meaning)


_KINDS = ("SUM", "MAX", "MIN")
_PAIRS = _Grouping(("SUM",), REAL, None)
_BLOCKS = _Grouping(_KINDS, REAL, BLOCKS_PER_REPEAT)
_REPEATS = _Grouping(_KINDS, REAL | {I16, U16, I32, U32}, 1)

ReducePairElem = _define("ReducePairElem", _PAIRS)
PairReduceSum = _define("PairReduceSum", _PAIRS, "SUM")
ReduceDataBlock = _define("ReduceDataBlock", _BLOCKS)
BlockReduceSum = _define("BlockReduceSum", _BLOCKS, "SUM")
BlockReduceMax = _define("BlockReduceMax", _BLOCKS, "MAX")
BlockReduceMin = _define("BlockReduceMin", _BLOCKS, "MIN")
ReduceRepeat = _define("ReduceRepeat", _REPEATS)
WholeReduceSum = _define("WholeReduceSum", _REPEATS, "SUM")
WholeReduceMax = _define("WholeReduceMax", _REPEATS, "MAX")
WholeReduceMin = _define("WholeReduceMin", _REPEATS, "MIN")
