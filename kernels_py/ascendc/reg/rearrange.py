"""Moving elements between the lanes of registers."""

from collections.abc import Callable
from functools import cache

import numpy as np

from kernels_py.ascendc.reg.lanes import (
    Operand,
    Result,
    all_or_nothing,
    lanes_of,
    parents_of,
    result_of,
    woven,
)
from kernels_py.ascendc.reg.values import Demand, by_row, derive, pass_back, row_count
from kernels_py.ascendc.registry import register_call
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U8, UNSIGNED_OF_SIZE, Array, DType
from kernels_py.core.faults import Fault
from kernels_py.core.registers import Register
from kernels_py.core.rows import Numbers, least, most

_HALF = REPEAT // 2


@register_call
def Gather(core: Core, dtype: DType, source: Register | None, index: Register | None) -> Register:
    """Lane `i` takes lane `index[i]` of `source`, counting round."""
    size = dtype.itemsize
    lane = UNSIGNED_OF_SIZE[size]
    lanes, indices = lanes_of(core, lane, source), lanes_of(core, lane, index)
    picks = indices.values.astype(np.intp) % (REPEAT // size)
    defined = None
    if lanes.undefined_bits is not None or indices.undefined_bits is not None:
        undefined_bits = lanes.undefined_or_zeros[picks] | all_or_nothing(
            indices.undefined_or_zeros != 0, size
        )
        defined = undefined_bits.view(U8) == 0

    def demand(live: int) -> int:
        return int(picks[: -(-live // size)].max() + 1) * size

    result = derive(
        core, Register, lanes.values[picks], defined, parents_of((lanes, indices)), None
    )
    pass_back(core, result, lanes.registers, demand)
    pass_back(core, result, indices.registers, lambda live: live + -live % size)
    return result


@register_call
def Interleave(core: Core, dtype: DType, a: Operand, b: Operand) -> tuple[Register, ...]:
    """The lanes a0, b0, a1, b1 and so on, over two operands."""
    return _dealt(core, dtype, a, b, interleaved)


@register_call
def DeInterleave(core: Core, dtype: DType, a: Operand, b: Operand) -> tuple[Register, ...]:
    """The even lanes of `a` and `b`, and then their odd lanes."""
    return _dealt(core, dtype, a, b, deinterleaved)


@register_call
def UnPack(
    core: Core, wide: DType, narrow: DType, source: Register | None, part: str, registers: int = 1
) -> Result:
    """Half of the lanes, each made twice as wide; or all of them, to fill two registers."""
    _require_halving(wide, narrow, wide.kind)
    lanes = lanes_of(core, narrow, source)
    first = 0 if part == "LOWEST" else _HALF
    taken = slice(first // narrow.itemsize, (first + registers * _HALF) // narrow.itemsize)

    def widened(elements: Array) -> Array:
        return by_row(core, elements.view(narrow))[:, taken].astype(wide).ravel()

    undefined_bits = None if lanes.undefined_bits is None else widened(lanes.undefined_bits)
    values, size = widened(lanes.values), wide.itemsize // registers
    return result_of(
        core,
        values,
        undefined_bits,
        lanes.registers,
        lambda live: first + -(-live // size) * narrow.itemsize,
    )


@register_call
def Pack(core: Core, narrow: DType, wide: DType, source: Operand, part: str) -> Result:
    """The low half of each lane, in one half of a register whose other half is zero."""
    _require_halving(wide, narrow, "u")
    lanes = lanes_of(core, wide, source)
    first = 0 if part == "LOWEST" or len(lanes.registers) == 2 else _HALF

    def packed(elements: Array) -> Array:
        table = by_row(core, elements.astype(narrow))
        register = np.zeros((len(table), REPEAT // narrow.itemsize), narrow)
        register[:, first // narrow.itemsize :][:, : table.shape[1]] = table
        return register.ravel()

    def demand(live: Numbers) -> Numbers:
        return least(most(-((first - live) // narrow.itemsize), 0) * lanes.pitch, REPEAT)

    undefined_bits = None if lanes.undefined_bits is None else packed(lanes.undefined_bits)
    return result_of(core, packed(lanes.bits), undefined_bits, lanes.registers, demand)


def interleaved(a: Array, b: Array, rows: int) -> tuple[Array, Array]:
    both = woven(a, b).reshape(rows, 2, -1)
    return both[:, 0].ravel(), both[:, 1].ravel()


def deinterleaved(a: Array, b: Array, rows: int) -> tuple[Array, Array]:
    both = np.concatenate([a.reshape(rows, -1), b.reshape(rows, -1)], axis=1)
    return both[:, 0::2].flatten(), both[:, 1::2].flatten()


Deal = Callable[[Array, Array, int], tuple[Array, Array]]


@cache
def demands_of(deal: Deal, pitch: int, which: int) -> tuple[Demand, Demand]:
    """What the result number `which` needs of the first source, and of the second."""

    def of_source(source: int) -> Demand:
        def demand(live: Numbers) -> Numbers:
            used = -(-live // pitch)
            if deal is interleaved:
                return which * _HALF + (used + 1 - source) // 2 * pitch
            return least(most((2 * used - 1 + which) * pitch - source * REPEAT, 0), REPEAT)

        return demand

    return of_source(0), of_source(1)


def _dealt(core: Core, dtype: DType, a: Operand, b: Operand, deal: Deal) -> tuple[Register, ...]:
    lane = UNSIGNED_OF_SIZE[dtype.itemsize]
    first, second = lanes_of(core, lane, a), lanes_of(core, lane, b)
    if first.pitch == 8:
        raise Fault("range", f"this call takes {dtype.name} only with RegTraitNumTwo")
    rows = row_count(core)
    undefined_bits: tuple[Array | None, Array | None] = (None, None)
    if first.undefined_bits is not None or second.undefined_bits is not None:
        undefined_bits = deal(first.undefined_or_zeros, second.undefined_or_zeros, rows)
    registers: list[Register] = []
    parents = first.registers + second.registers
    for which, values in enumerate(deal(first.values, second.values, rows)):
        result = result_of(core, values, undefined_bits[which], parents, None)
        of_first, of_second = demands_of(deal, first.pitch, which)
        pass_back(core, result, first.registers, of_first)
        pass_back(core, result, second.registers, of_second)
        registers += result if isinstance(result, tuple) else [result]
    return tuple(registers)


def _require_halving(wide: DType, narrow: DType, kind: str) -> None:
    if wide.kind not in "iu" or narrow.kind != kind or wide.itemsize != 2 * narrow.itemsize:
        raise Fault("range", f"this call cannot go between {wide.name} and {narrow.name}")
