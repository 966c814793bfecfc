"""The values that a register chip's vector scope works on, and the scope's log of accesses."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter

from kernels_py.core.regions import Region
from kernels_py.core.unified_buffer import LocalBuffer
from kernels_py.core.validity import Bytes


class Value:
    """What a call put in a register of any kind. Its contents never change."""

    __slots__ = ("holder", "label", "parents", "step")

    step: int
    parents: tuple[Value, ...]
    holder: int | None
    """Names the kernel's variable that holds it, if the kernel says. Uses of one are in order."""
    label: str
    """Its name in a recorded launch."""


class Register(Value):
    """A vector register. A mask register is a subclass."""

    __slots__ = ("data", "live", "tainted_at", "valid")

    def __init__(
        self,
        data: Bytes,
        valid: Bytes | None,
        step: int,
        parents: tuple[Value, ...] = (),
        tainted_at: int | None = None,
    ) -> None:
        self.data = data
        self.valid = valid
        """DEFINED or UNDEFINED for each byte, or None if every one is defined."""
        self.step = step
        self.parents = parents
        self.tainted_at = tainted_at
        """The step at which its undefined lanes entered the registers."""
        self.holder = None
        self.live = 0
        """How many leading bytes have been used. The checks ignore the rest of a load."""

    @property
    def computed_at(self) -> int | None:
        """Its step, if it was made under a mask. Calls that only move lanes take none."""
        return self.step if any(type(each) is not Register for each in self.parents) else None


Transfer = tuple[int, int, int, Register, LocalBuffer]
"""Start, end and step of a load or store, with its register and buffer."""


class Scope:
    """What a vector scope has done so far."""

    __slots__ = ("barriers", "depth", "loads", "stores", "unsettled")

    def __init__(self) -> None:
        self.depth = 1
        self.stores: list[Transfer] = []
        self.loads: list[Transfer] = []
        """Of each, only as many leading bytes count as its register has live."""
        self.barriers: dict[tuple[bool, bool], list[int]] = {}
        """Steps of the LocalMemBars, by whether the earlier and the later access are stores."""
        self.unsettled: list[Callable[[], None]] = []
        """Run last to first at the end, each passes on which of a result's lanes were stored."""


class Batch:
    """The accesses of a scope that has ended, with each load cut to the bytes that were used."""

    __slots__ = ("barriers", "loads", "read", "rewrites", "stores", "written")

    def __init__(self, scope: Scope) -> None:
        self.barriers, self.stores = scope.barriers, scope.stores
        self.loads = [
            load if load[3].live >= load[1] - load[0] else _cut(load)
            for load in scope.loads
            if load[3].live
        ]
        self.read, _ = _merged(self.loads)
        self.written, self.rewrites = _merged(self.stores)


def _cut(load: Transfer) -> Transfer:
    start, _, step, register, buffer = load
    return start, start + register.live, step, register, buffer


def _merged(transfers: list[Transfer]) -> tuple[list[Region], bool]:
    """The stretches of bytes that the transfers touch, and whether they touch any twice."""
    regions: list[Region] = []
    twice = False
    reach, current = -1, None
    for start, end, _, _, buffer in sorted(transfers, key=itemgetter(0)):
        if start < reach:
            twice = True
        if start > reach or buffer is not current:
            if regions:
                regions[-1].end = reach
            regions.append(Region(buffer, start, end))
            reach, current = end, buffer
        elif end > reach:
            reach = end
    if regions:
        regions[-1].end = reach
    return regions, twice
