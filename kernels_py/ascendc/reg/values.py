"""How a new value inherits what is undefined, and passes back which of its lanes are used."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from kernels_py.ascendc.reg.gates import Mask
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.registers import Register
from kernels_py.core.rows import NotTogether, Numbers, most, simplest
from kernels_py.core.validity import UNDEFINED

_NOTHING = bytes(REPEAT)
_Kind = TypeVar("_Kind", bound=Register)

Demand = Callable[[Numbers], Numbers]
"""From how many leading bytes of a result are used, to how many of its sources' that takes."""


def same_bytes(live: Numbers) -> Numbers:
    """The Demand of a call that keeps each byte in its place."""
    return live


def row_count(core: Core) -> int:
    """How many iterations the current call stands for."""
    return core.scope.rows if core.scope else 1


def require_one_row(core: Core) -> None:
    if row_count(core) > 1:
        raise NotTogether


def by_row(core: Core, lanes: Array) -> Array:
    return lanes.reshape(row_count(core), -1)


def never_written(core: Core, kind: type[_Kind]) -> _Kind:
    """What a register holds before the kernel writes it: undefined data."""
    require_one_row(core)
    step = core.run.step
    return kind(_NOTHING, _NOTHING, step, (), step)


def validity(value: Register) -> Array:
    return np.ones(len(value.data), U8) if value.valid is None else np.frombuffer(value.valid, U8)


def derive(
    core: Core,
    kind: type[_Kind],
    data: Array,
    defined: Array | None,
    parents: tuple[Register, ...],
    demand: Demand | None,
) -> _Kind:
    """A new value that was computed from `parents`. `defined` has an entry for each byte.

    Where `demand` differs between the parents it is None, and the caller uses `pass_back`.
    """
    valid, tainted_at = (None, None) if defined is None else _taint(core, defined, parents)
    value = kind(data.tobytes(), valid, core.run.step, parents, tainted_at)
    if demand:
        at_scope_end(core, partial(_pass_back, value, parents, demand))
    return value


def pass_back(
    core: Core,
    result: Register | tuple[Register, ...],
    sources: Sequence[Register],
    demand: Demand,
) -> None:
    for value in result if isinstance(result, tuple) else (result,):
        at_scope_end(core, partial(_pass_back, value, sources, demand))


def at_scope_end(core: Core, settle: Callable[[], None]) -> None:
    """Which of a value's lanes matter is known only once its scope has stored all that it will."""
    (core.scope or core.outside_scope()).unsettled.append(settle)


def used_bytes(value: Register) -> Numbers:
    return REPEAT if isinstance(value, Mask) and value.leading else value.live


def _pass_back(value: Register, parents: Sequence[Register], demand: Demand) -> None:
    live = value.live if type(value) is Register else used_bytes(value)
    if type(live) is not int and type(live := simplest(live)) is not int:
        needed = demand(live) * (live > 0)
    elif live:
        needed = demand(live)
    else:
        return
    for parent in parents:
        if parent.live is not needed:
            parent.live = most(parent.live, needed)


def _taint(
    core: Core, defined: Array, parents: Sequence[Register]
) -> tuple[bytes | None, int | None]:
    if (first := (valid := defined.tobytes()).find(UNDEFINED)) < 0:
        return None, None
    if len(valid) > REPEAT:
        return valid, _origins(core, valid, parents)
    # Most parents have over-read lanes, so the likeliest origin is one undefined in this place.
    origins = [(each.valid[first], each.tainted_at) for each in parents if each.valid is not None]
    return valid, min(origins, key=lambda origin: origin[0])[1] if origins else core.run.step


def _origins(core: Core, valid: bytes, parents: Sequence[Register]) -> Numbers:
    """The same choice for each of many rows."""
    firsts = np.frombuffer(valid, U8).reshape(-1, REPEAT).argmin(axis=1)
    origins: Numbers = core.run.step
    best = 0
    for each in parents:
        if each.valid is not None:
            step: Numbers = each.tainted_at
            table = validity(each).reshape(-1, REPEAT)
            claim = 2 - table.min(axis=1) - table[np.arange(len(table)), firsts]
            origins, best = np.where(claim > best, step, origins), most(best, claim)
    return origins
