"""The values that a register chip's vector scope works on, and the scope's log of accesses."""

from __future__ import annotations

from collections.abc import Callable

from kernels_py.core.unified_buffer import LocalBuffer

Bytes = bytes | bytearray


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
        """How many leading bytes have been used. A load's over-read is no check's business."""

    @property
    def computed_at(self) -> int | None:
        """Its step, if it was made under a mask. Calls that only move lanes take none."""
        return self.step if any(type(each) is not Register for each in self.parents) else None


Transfer = tuple[int, int, int, Register, LocalBuffer]
"""Start, end and step of a load or store, with its register and buffer."""


class Scope:
    """No pipe can synchronise inside a scope, so its accesses are judged together at its end."""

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
