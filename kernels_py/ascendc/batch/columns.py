"""Taking values of many rows apart, and putting them together.

Each new value passes back to those it came from which of its bytes were used, as a call's result
does. None refers to a later one: a cycle would last until the launch ends.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from kernels_py.ascendc.reg.gates import Mask
from kernels_py.ascendc.reg.patterns import patterned
from kernels_py.ascendc.reg.values import used_bytes
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import Array
from kernels_py.core.registers import Register, Scope, Value
from kernels_py.core.rows import NotTogether, Numbers, most
from kernels_py.core.validity import DEFINED, UNDEFINED, Bytes

Column = list[Any] | Register | Array
"""A result for each row: one by one, in one register, or for an address register in an array."""

_ROW = np.dtype(f"V{REPEAT}")
_DEFINED = bytes([DEFINED])


def value_at(column: Column, row: int) -> Any:
    if isinstance(column, Register):
        return column.row(row)
    return column[row] if isinstance(column, list) else int(column[row])


def make_separable(scope: Scope, result: Register, holders: Array) -> None:
    """Let a call's result give each row as the value that the call alone would have made."""
    rows = _Rows(result, holders)
    result.row = rows.__getitem__
    scope.unsettled.append(partial(_from_rows, result, rows))


def stacked(scope: Scope, values: list[Any]) -> Register | Array:
    kinds = set(map(type, values))
    if kinds == {int}:
        return np.array(values, np.int64)
    if kinds == {Mask} and None not in (patterns := [each.pattern for each in values]):
        return patterned(np.array(patterns, np.int64))
    whole = _joined(values, kinds)
    whole.row = values.__getitem__
    scope.unsettled.append(partial(_to_each, whole, values))
    return whole


def chained(scope: Scope, parts: list[Column]) -> Register | Array:
    """The rows of all the parts, one after another."""
    columns: list[Any] = [stacked(scope, each) if type(each) is list else each for each in parts]
    kinds = set(map(type, columns))
    if kinds == {np.ndarray}:
        return np.concatenate(columns)
    if kinds == {Mask} and all(each.pattern is not None for each in columns):
        return patterned(np.concatenate([each.pattern for each in columns]))
    whole = _joined(columns, kinds)
    firsts = [0, *accumulate(len(each.data) // REPEAT for each in columns)]

    def row_of(row: int) -> Any:
        part = bisect_right(firsts, row) - 1
        return columns[part].row(row - firsts[part])

    whole.row = row_of
    scope.unsettled.append(partial(_to_parts, whole, columns, firsts))
    return whole


def picked(scope: Scope, source: Register | Array, rows: Array) -> Register | Array:
    if isinstance(source, np.ndarray):
        offsets: Array = source[rows]
        return offsets
    if isinstance(source, Mask) and source.pattern is not None:
        return patterned(source.pattern[rows])
    valid = source.valid and _taken(source.valid, rows)
    if valid and UNDEFINED in valid:
        some = type(source)(_taken(source.data, rows), valid, 0, (), _taints(source)[rows])
    else:
        some = type(source)(_taken(source.data, rows), None, 0)
    some.row = lambda row: source.row(rows.item(row))
    scope.unsettled.append(partial(_to_rows, some, source, rows))
    return some


class _Rows(dict[int, Register]):
    def __init__(self, whole: Register, holders: Array) -> None:
        self._kind, self._data, self._valid = type(whole), whole.data, whole.valid
        self._steps: Numbers = whole.step
        self._taints: Numbers = whole.tainted_at
        self._parents, self._holders = whole.parents, holders
        self._patterns = whole.pattern if isinstance(whole, Mask) else None

    def __missing__(self, row: int) -> Register:
        value: Register
        if self._patterns is None:
            own, step = slice(row * REPEAT, (row + 1) * REPEAT), self._steps.item(row)
            parents = _Parents(self._parents, row) if self._parents else ()
            if self._valid is not None and UNDEFINED in (valid := self._valid[own]):
                value = self._kind(self._data[own], valid, step, parents, self._taints.item(row))
            else:
                value = self._kind(self._data[own], None, step, parents)
        else:
            value = patterned(self._patterns.item(row))
        value.holder = self._holders.item(row)
        self[row] = value
        return value


class _Parents:
    """Those of one row. They are made only if a check follows them."""

    __slots__ = ("_row", "_wholes")

    def __init__(self, wholes: Iterable[Any], row: int) -> None:
        self._wholes, self._row = wholes, row

    def __iter__(self) -> Iterator[Value]:
        return iter([whole.row(self._row) for whole in self._wholes])


def _taken(data: Bytes, rows: Array) -> bytes:
    return np.frombuffer(data, _ROW).take(rows).tobytes()


def _joined(parts: list[Register], kinds: set[type]) -> Register:
    if kinds not in ({Register}, {Mask}) or any(each.undefined_bits for each in parts):
        raise NotTogether
    valid = None
    taints: Numbers = None
    if any(each.valid is not None for each in parts):
        valid = b"".join([each.valid or _DEFINED * len(each.data) for each in parts])
        taints = np.concatenate([_taints(each) for each in parts])
    return type(parts[0])(b"".join([each.data for each in parts]), valid, 0, (), taints)


def _taints(value: Register) -> Numbers:
    """Its `tainted_at` as an array, which means nothing for a row that is all defined."""
    if isinstance(value.tainted_at, np.ndarray):
        return value.tainted_at
    return np.full(len(value.data) // REPEAT, value.tainted_at or 0)


def _own_counts(whole: Register) -> Array:
    """Its `live`, as an array that may be changed in place."""
    if not isinstance(whole.live, np.ndarray):
        whole.live = np.full(len(whole.data) // REPEAT, whole.live)
    counts: Array = whole.live
    return counts


def _from_rows(whole: Register, rows: dict[int, Register]) -> None:
    for row, value in rows.items():
        if live := used_bytes(value):
            counts = _own_counts(whole)
            counts[row] = max(counts[row], live)


def _to_each(whole: Register, values: list[Register]) -> None:
    used = used_bytes(whole)
    lives = used.tolist() if isinstance(used, np.ndarray) else [used] * len(values)
    for value, live in zip(values, lives, strict=True):
        if live > value.live:
            value.live = live


def _to_rows(some: Register, source: Register, rows: Array) -> None:
    np.maximum.at(_own_counts(source), rows, used_bytes(some))


def _to_parts(whole: Register, parts: list[Register], firsts: list[int]) -> None:
    for part, first, end in zip(parts, firsts, firsts[1:], strict=False):
        part.live = most(part.live, _own_counts(whole)[first:end])
