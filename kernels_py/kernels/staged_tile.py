"""The load and the store round a routine that works on one tile inside the Unified Buffer."""

from collections.abc import Iterator
from contextlib import contextmanager

from kernels_py import ascendc as ac
from kernels_py.core.dtypes import DType


@contextmanager
def staged_tile(
    x: int, y: int, dtype: DType, src_count: int, dst_count: int
) -> Iterator[tuple[ac.LocalTensor, ac.LocalTensor]]:
    """Yields `(dst, src)`, as `staged_tile.h` hands them to the original.

    Buffers have their exact sizes, and the queues order the vector pipe alone against the two
    transfers. That is all that real callers promise, so whatever else a routine needs (a flag
    before a scalar read, a barrier between its steps) it must supply.
    """
    src_bytes, dst_bytes = src_count * dtype.itemsize, dst_count * dtype.itemsize
    ac.TPipe()
    inbound = ac.InitQueue("GM", "VECIN", 1, 1, src_bytes)
    outbound = ac.InitQueue("VECOUT", "GM", 1, 1, dst_bytes)

    src = ac.AllocTensor(inbound, dtype)
    no_padding = ac.DataCopyPadExtParams(False, 0, 0, 0 if dtype.kind in "iu" else dtype.type(0))
    load = ac.DataCopyExtParams(1, src_bytes, 0, 0, 0)
    ac.DataCopyPad(src, ac.GlobalTensor.at(x, dtype), load, no_padding)
    ac.EnQue(inbound, src)
    src = ac.DeQue(inbound, dtype)
    dst = ac.AllocTensor(outbound, dtype)

    yield dst, src

    ac.EnQue(outbound, dst)
    ac.FreeTensor(inbound, src)
    dst = ac.DeQue(outbound, dtype)
    ac.DataCopyPad(ac.GlobalTensor.at(y, dtype), dst, ac.DataCopyExtParams(1, dst_bytes, 0, 0, 0))
    ac.FreeTensor(outbound, dst)
    ac.DestroyPipe()
