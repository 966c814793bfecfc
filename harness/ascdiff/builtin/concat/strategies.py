"""Inputs of every width at which the choice of routine, or its last step, changes."""

from ascdiff.builtin.byte_choices import ByteChoices, from_bytes, from_bytes_with_items, repeated_to
from ascdiff.builtin.concat.join import ELEMENTS
from ascdiff.spec.launch import Case
from kernels_py.core.chips import ASCEND_950, BLOCK
from kernels_py.core.dtypes import F16, F32, U8
from kernels_py.core.integers import round_down, round_up
from kernels_py.kernels.concat import tiling

_DTYPES = (F32, F16, U8, U8, U8, *ELEMENTS)
_SCATTER_HALVES = (1, 1, 2, 3, 4, 5, 6, 7, 8)
"""A width's lower bound, in halves of a scatter. Widths above eight halves use Copy."""
_TALL = [2**power + beside for power in (8, 12, 16) for beside in (0, 1)]


def _sent(choices: ByteChoices, each: list[ByteChoices]) -> Case:
    dtype, copy_only = choices.pick(_DTYPES), choices.chance(0.25)
    is_strided, is_padded, is_full = (
        choices.chance(0.25),
        choices.chance(0.15),
        choices.chance(0.05),
    )
    room, block = tiling.buffer_bytes(dtype) // dtype.itemsize, BLOCK // dtype.itemsize
    half = tiling.narrowest_scattered(dtype)
    rows, padding = choices.size(1, 1200, small_bias=3.5), choices.size(0, 64)
    is_long, wanted = choices.chance(0.04), choices.size(5, tiling.MAX_STRIDED_INPUTS + 8)
    count = min(wanted, tiling.MAX_STRIDED_INPUTS) if is_long else max(len(each), 1 + is_strided)
    rows += choices.chance(0.6)  # A single row hides a wrong pitch.

    least = 1 if copy_only or (rows == 1 and not is_full) else half
    most = round_down(room // count, block)
    if choices.chance(0.5) and is_full:
        # The tallest tiles have a single narrow input.
        each, count, most = each[:1], 1 + is_strided, half * 3 // 2
    drawn = [(_width(own, half, least, most), own.size(0, 2**17, small_bias=3)) for own in each]
    inputs = repeated_to(drawn, count)
    cols = [width for width, _ in inputs]
    pitch = round_up(sum(cols), block) if copy_only or is_padded else sum(cols)
    if is_padded:
        pitch = min(pitch + padding * block, room)
    rows = room // pitch if is_full else min(rows, 2 * room // pitch + 1)

    case: Case = {"dtype": dtype.name, "rows": rows, "cols": cols}
    if is_strided:
        case["strides"] = [width + min(gap, 2**20 // (rows * count)) for width, gap in inputs]
    if copy_only:
        case["copy_only"] = True
    if is_padded:
        case["pitch"] = pitch
    return case


def _width(choices: ByteChoices, half: int, least: int, most: int) -> int:
    start, is_long = choices.pick(_SCATTER_HALVES), choices.chance(0.15)
    if least == 1:
        start = start * start // 8
    width = start * half + choices.size(0, most if is_long else half, small_bias=0.5)
    return min(max(choices.near(width, half, 0.35), least), most)


def _accepted(choices: ByteChoices) -> Case:
    """Inputs too narrow for upstream to scatter row by row, in tiles of any height that fits."""
    dtype, copy_only, is_tall = choices.pick(_DTYPES), choices.chance(0.3), choices.chance(0.05)
    count, half = choices.pick((1, 1, 2, 2, 3)), tiling.narrowest_scattered(dtype)
    widths = [choices.size(1, 1 if is_tall else 2 * half) for _ in range(3)]
    cols = widths[: 1 if is_tall else count]
    fitting = (ASCEND_950.ub_bytes - 2 * BLOCK) // ((sum(cols) + max(cols)) * dtype.itemsize)
    if is_tall:
        rows = choices.pick([height for height in _TALL if height <= fitting])
    else:
        rows = choices.size(1, min(300, fitting), small_bias=2)
    case: Case = {"dtype": dtype.name, "rows": rows, "cols": cols, "tile_rows": rows}
    return case | {"copy_only": True, "pitch": sum(cols)} if copy_only else case


SENT = from_bytes_with_items(_sent, 17, 10)
ACCEPTED = from_bytes(_accepted, 16)
