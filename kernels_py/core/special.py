"""The special registers that a few calls keep something in."""

from typing import NamedTuple

from kernels_py.core.dtypes import Array


class Contents(NamedTuple):
    """Bytes, and the validity of each. Bits are packed lowest first."""

    data: Array
    defined: Array | None


class SpecialRegisters:
    """Each is None until a call sets it."""

    pad: bytes | None = None
    deq_scale: Array | None = None
    compare: Contents | None = None
    accumulator: Array | None = None
    """The bytes of the last sum. None too if that was undefined data."""
    appended: int | None = None
    """The AR register: the bytes that stores have appended."""
    squeezed: int | None = None
    """The bytes that a Squeeze has left for the next such store."""
