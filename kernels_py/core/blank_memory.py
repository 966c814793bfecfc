"""Storage that has addresses and no bytes, for a tensor that is too large to hold."""

from typing import NoReturn

from kernels_py.core.dtypes import Array
from kernels_py.core.faults import Undecided
from kernels_py.core.memory import Storage
from kernels_py.core.validity import UNWRITTEN, Validity

BY_ELEMENT = "scalar code or threads touch a tensor that has no values"


def _no_bytes() -> NoReturn:
    raise Undecided(BY_ELEMENT)


class _Unknown(Validity):
    __slots__ = ()

    def all_defined(self, buffer: int, start: int, end: int) -> bool:
        return False

    def is_fresh_from(self, buffer: int, start: int) -> bool:
        return False

    def per_byte(self) -> Array:
        _no_bytes()


class BlankStorage(Storage):
    """Only copies can use it. Whatever else asks for its bytes ends the launch, undecided."""

    __slots__ = ()

    def __init__(self) -> None:
        self.validity = _Unknown(UNWRITTEN, 0)

    @property
    def view(self) -> memoryview:  # type: ignore[override]
        _no_bytes()

    @property
    def data(self) -> Array:
        _no_bytes()
