"""What the two memory spaces have in common: real bytes, their validity, and buffers in them."""

from typing import ClassVar

import numpy as np

from kernels_py.core.dtypes import U8, Array
from kernels_py.core.validity import Validity

LOCAL, GLOBAL = range(2)
"""The memory spaces: a core's Unified Buffer, and global memory."""


class Storage:
    """Bytes, as an array and as a memoryview, whose slices cost a third of numpy's."""

    __slots__ = ("data", "validity", "view")

    def __init__(self, view: memoryview, fresh: int) -> None:
        self.view = view
        self.data: Array = np.frombuffer(view, U8)
        self.validity = Validity(fresh, len(view))


class Buffer:
    """One allocation: bytes `start` to `end` of its storage."""

    __slots__ = ("end", "is_freed", "name", "start", "storage")
    space: ClassVar[int]
    name: str
    storage: Storage
    start: int
    end: int
    is_freed: bool
    """Whether FreeTensor has given it back to its queue."""
