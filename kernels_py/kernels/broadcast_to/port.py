"""One core's share: load a tile, expand it, and store it once for each outer repetition."""

from collections.abc import Mapping
from typing import Any

from kernels_py import ascendc as ac
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import F32, DType
from kernels_py.core.integers import u32
from kernels_py.kernels.broadcast_to import registers
from kernels_py.kernels.broadcast_to.buffer import IN_UB_SHORT_ROWS
from kernels_py.kernels.broadcast_to.share import share_of
from kernels_py.kernels.broadcast_to.tiling import ELEMENT_TYPES
from kernels_py.kernels.variant import Variant


def broadcast_to(
    x: int, y: int, workspace: int, tiling: Mapping[str, Any], variant: Variant
) -> None:
    dtype = ELEMENT_TYPES[tiling["elementType"]]
    source, target = ac.GlobalTensor.at(x, dtype), ac.GlobalTensor.at(y, dtype)
    in_stride, out_stride = tiling["uInOffset"], tiling["uOutOffset"]
    ac.TPipe()
    tiles = _Tiles(dtype, tiling)
    share = share_of(ac.GetBlockIdx(), tiling)

    for in_origin, out_origin in share.origins:
        if tiling["isUNotB"]:
            for start, length in share.slices:
                expanded = tiles.expand(source[in_origin + start * in_stride], length, length)
                tiles.store(target[out_origin + start * out_stride], expanded, length, share.copies)
                ac.FreeTensor(tiles.outbound, expanded)
        else:
            # Every slice of a repeated axis holds the same values, so one tile serves for all.
            expanded = tiles.expand(source[in_origin], 1, tiling["uLpUnit"])
            for start, length in share.slices:
                tiles.store(target[out_origin + start * out_stride], expanded, length, share.copies)
            ac.FreeTensor(tiles.outbound, expanded)
    ac.DestroyPipe()


class _Tiles:
    """The two queues that tiles pass through. Lengths are along the axis that is cut."""

    def __init__(self, dtype: DType, tiling: Mapping[str, Any]) -> None:
        count, nbytes = tiling["bufferCnt"], tiling["tensorSize"] * dtype.itemsize
        self.inbound = ac.InitQueue("GM", "VECIN", 1, count, nbytes)
        self.outbound = ac.InitQueue("VECOUT", "GM", 1, count, nbytes)
        self.dtype = dtype
        self.tiling = tiling
        self.no_padding = ac.DataCopyPadExtParams(False, 0, 0, dtype.type(0) if dtype == F32 else 0)

        rank = tiling["uAxisCnt"]
        self.absent_axes = [1] * (len(registers.Tile._fields) - rank)
        self.whole_axes = tiling["xSize"][1:rank]
        self.columns = tiling["xSize"][rank - 1]
        self.pads_output = self.columns * dtype.itemsize % BLOCK != 0
        self.pads_input = self.pads_output and not tiling["isLastDimB"]
        if tiling["tilingKey"] == IN_UB_SHORT_ROWS:
            self.routine = registers.repeat_short_rows
        else:
            self.routine = registers.fill_rows if tiling["isLastDimB"] else registers.repeat_rows

    def expand(self, source: ac.GlobalTensor, in_length: int, out_length: int) -> ac.LocalTensor:
        dtype = self.dtype
        bursts = self._bursts(in_length * self.tiling["uInOffset"], self.pads_input)
        loaded = ac.AllocTensor(self.inbound, dtype)
        expanded = ac.AllocTensor(self.outbound, dtype)
        ac.DataCopyPad(loaded, source, bursts, self.no_padding)
        ac.EnQue(self.inbound, loaded)

        loaded = ac.DeQue(self.inbound, dtype)
        tile = registers.Tile._make([*self.absent_axes, out_length, *self.whole_axes])
        self.routine(expanded.address, loaded.address, dtype, tile)
        ac.FreeTensor(self.inbound, loaded)
        ac.EnQue(self.outbound, expanded)
        return ac.DeQue(self.outbound, dtype)

    def store(
        self, target: ac.GlobalTensor, expanded: ac.LocalTensor, length: int, copies: list[int]
    ) -> None:
        bursts = self._bursts(length * self.tiling["uOutOffset"], self.pads_output)
        for offset in copies:
            ac.DataCopyPad(target[offset], expanded, bursts)

    def _bursts(self, elements: int, row_by_row: bool) -> ac.DataCopyExtParams:
        count, length = (
            (u32(elements) // self.columns, self.columns) if row_by_row else (1, elements)
        )
        return ac.DataCopyExtParams(count, length * self.dtype.itemsize, 0, 0, 0)
