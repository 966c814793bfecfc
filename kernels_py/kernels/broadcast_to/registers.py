"""The register routines that expand one tile inside the UB.

A tile has four axes, kept and repeated in turn, and each row of the last is padded to whole
blocks. Registers have no 64-bit lanes here, so such elements move as pairs of 32-bit ones.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import I32, U32, DType
from kernels_py.core.integers import ceil_div, round_up, u16

WHOLE = "DIST_NORM"


class Tile(NamedTuple):
    """The sizes of the output tile, outermost first."""

    volumes: int
    planes: int
    rows: int
    columns: int

    def pitch(self, dtype: DType, lane: DType) -> int:
        """The lanes in one padded row."""
        return round_up(self.columns * dtype.itemsize, BLOCK) // lane.itemsize


def fill_rows(target: int, source: int, dtype: DType, tile: Tile) -> None:
    """(volumes, 1, rows, 1) to the tile: fill each volume's first plane, then copy that plane."""
    lane = _lane(dtype)
    width, lanes = dtype.itemsize // lane.itemsize, REPEAT // lane.itemsize
    pitch = tile.pitch(dtype, lane)
    volume_pitch, values_per_volume = tile.planes * tile.rows * pitch, tile.rows * width
    splat = f"DIST_BRC_B{8 * lane.itemsize}"
    with reg.scope():
        for piece, mask in _pieces(lane, pitch):
            for volume in range(u16(tile.volumes)):
                for row in range(u16(tile.rows)):
                    origin = reg.CreateAddrReg(lane, volume, values_per_volume, row, width)
                    value = reg.LoadAlign(lane, source, origin, splat)
                    if width == 2:
                        high = reg.LoadAlign(lane, source + lane.itemsize, origin, splat)
                        value, _ = reg.Interleave(lane, value, high)
                    place = reg.CreateAddrReg(lane, piece, lanes, volume, volume_pitch, row, pitch)
                    reg.StoreAlign(lane, target, value, place, mask, WHOLE)
    if tile.planes > 1:
        ac.PipeBarrier("PIPE_V")
        _repeat_first_planes(target, lane, tile, tile.rows * pitch)


def _repeat_first_planes(target: int, lane: DType, tile: Tile, plane_pitch: int) -> None:
    lanes = REPEAT // lane.itemsize
    second_plane = target + plane_pitch * lane.itemsize
    with reg.scope():
        for piece, mask in _pieces(lane, plane_pitch):
            for volume in range(u16(tile.volumes)):
                outer = (lane, piece, lanes, volume, tile.planes * plane_pitch)
                value = reg.LoadAlign(lane, target, reg.CreateAddrReg(*outer), WHOLE)
                for plane in range(u16(tile.planes - 1)):
                    place = reg.CreateAddrReg(*outer, plane, plane_pitch)
                    reg.StoreAlign(lane, second_plane, value, place, mask, WHOLE)


def repeat_rows(target: int, source: int, dtype: DType, tile: Tile) -> None:
    """(1, planes, 1, columns) to the tile, a register's worth of one row at a time."""
    lane = _lane(dtype)
    lanes, pitch = REPEAT // lane.itemsize, tile.pitch(dtype, lane)
    plane_pitch = tile.rows * pitch
    # A single volume gets no loop of its own in the original, and so no term in the address.
    volume_terms = (
        [()]
        if tile.volumes == 1
        else [(volume, tile.planes * plane_pitch) for volume in range(u16(tile.volumes))]
    )
    with reg.scope():
        for piece, mask in _pieces(lane, pitch):
            for plane in range(u16(tile.planes)):
                origin = reg.CreateAddrReg(lane, piece, lanes, plane, pitch)
                value = reg.LoadAlign(lane, source, origin, WHOLE)
                for term in volume_terms:
                    outer = (piece, lanes, plane, plane_pitch, *term)
                    for row in range(u16(tile.rows)):
                        place = reg.CreateAddrReg(lane, *outer, row, pitch)
                        reg.StoreAlign(lane, target, value, place, mask, WHOLE)


def repeat_short_rows(target: int, source: int, dtype: DType, tile: Tile) -> None:
    """As `repeat_rows`, when a whole plane fits in a register and so takes one store."""
    row_bytes = round_up(tile.columns * dtype.itemsize, BLOCK)
    plane_bytes = tile.rows * row_bytes
    # A load can repeat one block across a register. Longer rows take a gather.
    is_one_block = row_bytes == BLOCK
    lane = _lane(dtype) if is_one_block else I32
    with reg.scope():
        cycle = None if is_one_block else _lane_numbers_modulo(row_bytes // lane.itemsize)
        mask = reg.UpdateMask(lane, plane_bytes // lane.itemsize)
        for plane in range(u16(tile.planes)):
            row = source + plane * row_bytes
            if is_one_block:
                value = reg.LoadAlign(lane, row, 0, "DIST_BLK")
            else:
                value = reg.Gather(lane, reg.LoadAlign(lane, row, 0, WHOLE), cycle)
            for volume in range(u16(tile.volumes)):
                place = target + (volume * tile.planes + plane) * plane_bytes
                reg.StoreAlign(lane, place, value, 0, mask, WHOLE)


def _lane_numbers_modulo(period: int) -> Any:
    every_lane = reg.CreateMask(I32, "ALL")
    divisor = reg.Duplicate(I32, period)
    numbers = reg.Arange(I32, 0)
    quotients = reg.Div(I32, numbers, divisor, every_lane)
    return reg.Sub(I32, numbers, reg.Mul(I32, divisor, quotients, every_lane), every_lane)


def _lane(dtype: DType) -> DType:
    return U32 if dtype.itemsize == 8 else dtype


def _pieces(lane: DType, count: int) -> Iterator[tuple[int, Any]]:
    """The number and the mask of each register that `count` lanes take."""
    lanes = REPEAT // lane.itemsize
    for piece in range(u16(ceil_div(count, lanes))):
        yield piece, reg.UpdateMask(lane, count - piece * lanes)
