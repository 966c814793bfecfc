"""Joins the inputs one tile of whole rows at a time, as the C++ entry does with the original."""

from collections.abc import Mapping
from typing import Any

from kernels_py import ascendc as ac
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import U64, UNSIGNED_OF_SIZE
from kernels_py.core.integers import ceil_div
from kernels_py.kernels.concat import routines
from kernels_py.kernels.concat.tiling import MAX_SCATTERS, scatter_lanes
from kernels_py.kernels.variant import Variant

_NO_PADDING = ac.DataCopyPadExtParams(False, 0, 0, 0)


def concat(x: int, y: int, workspace: int, tiling: Mapping[str, Any], variant: Variant) -> None:
    size, pitch, width = tiling["laneBytes"], tiling["pitch"], tiling["width"]
    lane, tile_rows = UNSIGNED_OF_SIZE[size], tiling["tileRows"]
    inputs, output = ac.GlobalTensor.at(x, U64), ac.GlobalTensor.at(y, lane)
    ac.TPipe()
    inbound = ac.InitQueue("GM", "VECIN", 1, 1, tile_rows * tiling["widestInput"] * size)
    outbound = ac.InitQueue("VECOUT", "GM", 1, 1, tile_rows * pitch * size)

    for top in range(0, tiling["rows"], tile_rows):
        rows = min(tile_rows, tiling["rows"] - top)
        joined, left = ac.AllocTensor(outbound, lane), 0
        for index in range(tiling["inputs"]):
            cols = routines.joined_size(tiling, index, inputs) * tiling["lanesPerElement"]
            stride = routines.row_stride(tiling, index, cols)
            source = ac.GlobalTensor.at(ac.ListDataPtr(inputs, index), lane)

            loaded = ac.AllocTensor(inbound, lane)
            load = _bursts(rows, cols * size, stride == cols, (stride - cols) * size)
            ac.DataCopyPad(loaded, source[top * stride], load, _NO_PADDING, "Compact")
            ac.EnQue(inbound, loaded)
            loaded = ac.DeQue(inbound, lane)
            scatters = ceil_div(cols, scatter_lanes(size))
            if tiling["copyOnly"] or scatters > MAX_SCATTERS:
                routines.copy(joined[left], loaded, rows, cols, pitch)
            else:
                routines.scatter(joined[left], loaded, rows, cols, pitch, scatters)
            ac.FreeTensor(inbound, loaded)
            left += cols

        ac.EnQue(outbound, joined)
        joined = ac.DeQue(outbound, lane)
        store = _bursts(rows, width * size, pitch == width, (pitch - width) * size // BLOCK)
        ac.DataCopyPad(output[top * width], joined, store)
        ac.FreeTensor(outbound, joined)
    ac.DestroyPipe()


def _bursts(rows: int, row_bytes: int, is_dense: bool, source_gap: int) -> ac.DataCopyExtParams:
    count, nbytes = (1, rows * row_bytes) if is_dense else (rows, row_bytes)
    return ac.DataCopyExtParams(count, nbytes, source_gap, 0, 0)
