"""Reading the plan of a batch, which the runtime's stretches.cpp writes as 64-bit words:

    the numbers of calls, of inherited values and of groups
    for each value that a variable held before: its address, and that of its last new holder or 0
    for each group, in an order in which they can run:
        signature, whether its rows go together, rows, arguments, `Traits.reads`, results
        a word for each row: of its step, then of each argument, then of each result's last holder
    for each variable that is assigned: its address, and the value that it ends with

A value is named by a number. The inherited ones come first, then each group's results, row by row.
Here they are cut into columns: one for each inherited value, and one for each result of a group.
"""

from bisect import bisect_right
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from kernels_py.core.dtypes import I64, Array

Place = tuple[int, int]
"""A column, and a row in it."""


class Given:
    """An argument that is a number in each row."""

    def __init__(self, numbers: Array) -> None:
        self.array = numbers

    @cached_property
    def each(self) -> list[int]:
        numbers: list[int] = self.array.tolist()
        return numbers

    @cached_property
    def is_constant(self) -> bool:
        return self.each.count(self.each[0]) == len(self.each)


class Operand(Given):
    """An argument that is a value in each row. Those of a plan that have equal rows are one."""

    def __init__(self, numbers: Array, firsts: list[int]) -> None:
        """`firsts` has the number of each column's first value, and will have one more."""
        self.array, self._firsts = numbers, firsts

    @cached_property
    def first_place(self) -> Place:
        return _place(self._firsts, self.each[0])

    @cached_property
    def places(self) -> list[Place]:
        return [_place(self._firsts, number) for number in self.each]

    @cached_property
    def picks(self) -> tuple[list[int], Array | None]:
        """Its columns, and its rows among all theirs. None if it has just those, in order."""
        firsts = self._firsts
        column, _ = _place(firsts, min(self.each))
        if max(self.each) < firsts[column + 1]:
            if self.each == list(range(firsts[column], firsts[column + 1])):
                return [column], None
            return [column], self.array - firsts[column]
        bounds = np.array(firsts)
        columns, which = np.unique(
            bounds.searchsorted(self.array, "right") - 1, return_inverse=True
        )
        ends = (bounds[columns + 1] - bounds[columns]).cumsum()
        return columns.tolist(), self.array + (ends - bounds[columns + 1])[which]


class Group(NamedTuple):
    """Calls from one site, none of which needs another's result."""

    signature: int
    is_together: bool
    rows: int
    steps: Given
    """The first call of the batch is step 1."""
    arguments: list[Given]
    holders: list[Array]


class Plan(NamedTuple):
    calls: int
    inherited: list[tuple[int, int]]
    groups: list[Group]
    assigned: list[tuple[int, Place]]


@lru_cache(maxsize=16)
def plan_of(encoded: bytes) -> Plan:
    """Remembered, since most tiles of a kernel have the same."""
    words = np.frombuffer(encoded, I64)
    calls, inherited_count, group_count = words[:3].tolist()
    at = 3 + 2 * inherited_count
    inherited = _pairs(words[3:at])
    firsts, groups = list(range(inherited_count + 1)), []
    operands: dict[bytes, Operand] = {}
    for _ in range(group_count):
        signature, is_together, rows, count, reads, results = words[at : at + 6].tolist()
        start, at = at + 6, at + 6 + (1 + count + results) * rows
        steps, *table = words[start:at].reshape(-1, rows)
        arguments = [
            operands.setdefault(numbers.tobytes(), Operand(numbers, firsts))
            if reads >> position & 1
            else Given(numbers)
            for position, numbers in enumerate(table[:count])
        ]
        groups.append(Group(signature, is_together, rows, Given(steps), arguments, table[count:]))
        for _ in range(results):
            firsts.append(firsts[-1] + rows)
    assigned = [(address, _place(firsts, number)) for address, number in _pairs(words[at:])]
    return Plan(calls, inherited, groups, assigned)


def _pairs(words: Array) -> list[tuple[int, int]]:
    return list(zip(words[0::2].tolist(), words[1::2].tolist(), strict=True))


def _place(firsts: list[int], number: int) -> Place:
    column = bisect_right(firsts, number) - 1
    return column, number - firsts[column]
