"""What the memory spaces have in common: real bytes, their validity, and buffers in them."""

from typing import ClassVar

import numpy as np

from kernels_py.core.dtypes import U8, Array
from kernels_py.core.validity import Validity

LOCAL, GLOBAL, READ_ONLY = range(3)
"""The memory spaces: a core's Unified Buffer, and global memory that a kernel may write or not."""


class Storage:
    """Bytes, as an array and as a memoryview, whose slices cost a third of numpy's."""

    __slots__ = ("_data", "validity", "view")

    def __init__(self, view: memoryview, validity: Validity) -> None:
        self.view = view
        self.validity = validity
        self._data: Array | None = None

    @property
    def data(self) -> Array:
        """Made on first use, since most global buffers are only copied through `view`."""
        if self._data is None:
            self._data = np.frombuffer(self.view, U8)
        return self._data


class Buffer:
    """One allocation: bytes `start` to `end` of its storage."""

    __slots__ = ("end", "is_freed", "name", "space", "start", "storage")
    is_blank: ClassVar[bool] = False
    """Whether it has addresses and no bytes."""
    space: int
    name: str
    storage: Storage
    start: int
    end: int
    is_freed: bool
    """Whether FreeTensor has given it back to its queue, or the host has freed it."""
