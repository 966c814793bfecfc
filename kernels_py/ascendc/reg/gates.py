"""A mask register, and which lanes it lets through."""

from typing import Any, NamedTuple

import numpy as np

from kernels_py.checks import undefined
from kernels_py.core.aicore import Core
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import BOOL, Array
from kernels_py.core.registers import Register
from kernels_py.core.rows import Numbers, least, trimmed_lengths
from kernels_py.core.validity import UNDEFINED, Bytes


class _Leading(dict[int, Numbers]):
    """By lane size: the bytes of the enabled lanes if they lead each row, or else -1."""

    __slots__ = ("bits",)

    def __init__(self, bits: Bytes | None) -> None:
        self.bits = bits

    def __missing__(self, size: int) -> Numbers:
        nbytes = -1
        if self.bits is not None:
            flags = self.bits[::size]
            lanes = trimmed_lengths(flags, REPEAT // size)
            in_all = lanes * (len(self.bits) // REPEAT) if type(lanes) is int else lanes.sum()
            if in_all == len(flags) - flags.count(0):
                nbytes = lanes * size
        self[size] = nbytes
        return nbytes


class Gate(NamedTuple):
    """A mask, as lanes of one size see it."""

    on: Array
    """True too where the bit is undefined, since such a lane may be on."""
    unsure: Array | None
    all_on: bool
    reach: Numbers
    """The bytes of a register, up to the end of the last lane that is on."""
    size: int

    def demand(self, live: Numbers) -> Numbers:
        return least(live + -live % self.size, self.reach)


class Mask(Register):
    """A bit for each byte of a register, kept as a byte. A lane obeys that of its first byte."""

    __slots__ = ("gates", "leading", "pattern")

    def __init__(self, *fields: Any) -> None:
        super().__init__(*fields)
        self.gates: dict[tuple[int, int], Gate] = {}
        self.leading = _Leading(self.data if self.valid is None else None)
        """Only stores ask for this, so a mask that has an entry has been used."""
        self.pattern: Numbers | None = None
        """Set if no data went into it, so that it is one of a few that are made only once."""

    @property
    def bits(self) -> Array:
        return np.frombuffer(self.data, BOOL)


def gate_of(core: Core, mask: Mask | None, size: int, first: int = 0) -> Gate:
    """Lanes of `size` bytes, each obeying the bit of its byte number `first`."""
    if mask is None:
        raise undefined.in_register(core, None, "the mask")
    if (gate := mask.gates.get((size, first))) is None:
        on, unsure = mask.bits[first::size], None
        if mask.valid is not None and UNDEFINED in mask.valid[first::size]:
            unsure = ~np.frombuffer(mask.valid, BOOL)[first::size]
            on = on | unsure
        flags = on.tobytes()
        on, reach = np.frombuffer(flags, BOOL), trimmed_lengths(flags, REPEAT // size) * size
        gate = mask.gates[size, first] = Gate(on, unsure, 0 not in flags, reach, size)
    return gate
