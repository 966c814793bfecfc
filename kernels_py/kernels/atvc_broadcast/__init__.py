"""Port of ATVC's `broadcast_compute.h`, which broadcasts one tile.

Every tile fits the Unified Buffer, so the original's 32-bit arithmetic never wraps.
"""

from collections.abc import Mapping

from kernels_py import ascendc as ac
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import F16, F32, I8, I16, I32, I64, U8, U32
from kernels_py.core.integers import u16
from kernels_py.kernels.atvc_broadcast.tiling import Pattern
from kernels_py.kernels.staged_tile import staged_tile
from kernels_py.kernels.variant import Variant

ELEMENT_TYPES = (F32, I32, U32, F16, I16, I8, U8, I64)
"""The tiling's `elementType` indexes this."""
VALUES_PER_BRCB = 8


def atvc_broadcast(
    x: int, y: int, workspace: int, tiling: Mapping[str, int], variant: Variant
) -> None:
    kept, copies, offset = tiling["dimA"], tiling["dimB"], tiling["inputOffset"]
    compute = _stack_rows if tiling["patternID"] == Pattern.ROW else _widen_column
    dtype = ELEMENT_TYPES[tiling["elementType"]]
    with staged_tile(x, y, dtype, offset + kept, kept * copies) as (dst, src):
        compute(dst, src[offset], kept, copies)


def _stack_rows(dst: ac.LocalTensor, row: ac.LocalTensor, width: int, rows: int) -> None:
    """(1, width) to (rows, width), doubling the rows. Mirrors `ComputeBAByDataCopy`."""
    ac.DataCopy(dst, row, width)
    done = 1
    while more := min(done, rows - done):
        ac.DataCopy(dst[done * width], dst, more * width)
        done += more


def _widen_column(dst: ac.LocalTensor, column: ac.LocalTensor, rows: int, width: int) -> None:
    """(rows, 1) to (rows, width), doubling the columns. Mirrors `ComputeABByBrcbCopy`."""
    itemsize = dst.dtype.itemsize
    pitch = width * itemsize // BLOCK
    strides = ac.BrcbRepeatParams(pitch, VALUES_PER_BRCB * width * itemsize // BLOCK)
    # Faithful to a defect: the repeat count is not split at 255.
    ac.Brcb(dst, column, rows // VALUES_PER_BRCB, strides)
    # Faithful too: a block holds this many elements only if they have 32 bits.
    done = VALUES_PER_BRCB
    while done < width:
        blocks = u16(min(done, width - done)) * itemsize // BLOCK
        gap = u16(pitch - blocks)
        ac.DataCopy(dst[done], dst, ac.DataCopyParams(u16(rows), blocks, gap, gap))
        done += blocks * BLOCK // itemsize
        ac.PipeBarrier("PIPE_V")
