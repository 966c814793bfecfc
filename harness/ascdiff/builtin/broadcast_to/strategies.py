"""Shapes that upstream's tiling sends to this kernel, and the corners of that tiling."""

from collections.abc import Sequence
from math import gcd, prod

from hypothesis import strategies as st

import ascdiff
from ascdiff.builtin.broadcast_to.plan import CACHE_LINE, ELEMENTS, SMALLEST_UB, UB_BYTES, Plan
from ascdiff.builtin.byte_choices import ByteChoices, from_bytes
from ascdiff.spec.launch import Case
from ascdiff.spec.tiling_search import Space
from kernels_py.core.chips import BLOCK, REPEAT
from kernels_py.core.dtypes import F16, F32, I64, U8, DType
from kernels_py.core.integers import ceil_div
from kernels_py.kernels.broadcast_to import buffer, tiling
from kernels_py.kernels.broadcast_to.shapes import MAX_RANK, Axis, outer_counts

_WIDTHS = (F32, F16, U8, I64)
_DTYPES = (*_WIDTHS * 2, *ELEMENTS, I64, I64)
_RANKS = sorted([1, *(2, 2, 3, 3, 3, 4, 4, 4, 5) * 4, 6, 6, 7, 8, 10])
"""Ranks after axes are merged. Only Tile can have more than eight."""
_SHORTEST_ROW = 5
_MOST_REGISTERS = 3000
"""The limit on a drawn case's output. The tiling search may exceed it."""
_MOST_BURSTS = 4095


def sent(platform: ascdiff.Platform) -> st.SearchStrategy[Case]:
    scaled = [SMALLEST_UB * lines for lines in (1, 2, 3, 4, 8, 16)]
    return _shapes(platform, [*[UB_BYTES] * 12, *scaled], [CACHE_LINE])


def accepted(platform: ascdiff.Platform) -> st.SearchStrategy[Case]:
    ragged = [2 * SMALLEST_UB + 5 * BLOCK * step for step in range(1, 30)]
    return _shapes(platform, [*ragged, *[245_760] * 10], [CACHE_LINE, 128, 512])


def _shapes(
    platform: ascdiff.Platform, ubs: Sequence[int], lines: Sequence[int]
) -> st.SearchStrategy[Case]:
    def build(choices: ByteChoices) -> Case:
        dtype, fills, has_long_axis = (
            choices.pick(_DTYPES),
            choices.chance(0.35),
            choices.chance(0.12),
        )
        hardware = buffer.Platform(choices.cores(platform), choices.pick(ubs), choices.pick(lines))
        if has_long_axis:
            cores = choices.pick((*[1] * 4, hardware.cores))
            hardware = hardware._replace(cores=cores, ub_bytes=max(ubs))
            sizes = _one_long_axis(choices, dtype)
        else:
            sizes = _any_sizes(choices, dtype, hardware.ub_bytes // 4 // dtype.itemsize - 1)
        axes = _alternating(sizes, fills)
        axes, hardware = _nearest_accepted(axes, dtype, hardware)

        case = _case(dtype, axes, hardware.cores)
        if hardware.ub_bytes != UB_BYTES:
            case["ub_bytes"] = hardware.ub_bytes
        if hardware.cache_line != CACHE_LINE:
            case["cache_line"] = hardware.cache_line
        return case

    return from_bytes(build, 17 + 3 * (max(_RANKS) - 1))


def _any_sizes(choices: ByteChoices, dtype: DType, longest_row: int) -> list[int]:
    rank, unit = choices.pick(_RANKS), choices.pick((BLOCK, BLOCK, REPEAT)) // dtype.itemsize
    row = choices.near(choices.size(_SHORTEST_ROW, longest_row, small_bias=2.5), unit, 0.25)
    room = _MOST_REGISTERS // ceil_div(row * dtype.itemsize, REPEAT) >> rank - 1
    sizes = []
    for _ in range(rank - 1):
        sizes.append(choices.size(2, min(room, 250), small_bias=5))
        room = 2 * room // sizes[-1]
    return [*sizes, min(row, longest_row)]


def _one_long_axis(choices: ByteChoices, dtype: DType) -> list[int]:
    """One long axis among short ones, so that each loop of each routine gets long in some case."""
    rank = choices.pick((2, 3, 3, 4, 4, 4, 4, 4, 4, 5))
    blocks, spare = choices.pick((1, 1, 1, 2, 2, 3, 5, 5, 9)), choices.pick((0, 0, 1, 2))
    sizes = [choices.pick((2, 2, 2, 3)) for _ in range(rank - 1)]
    longest = _MOST_REGISTERS // prod(sizes[1:])
    sizes[choices.pick(range(rank - 1))] = choices.size(2**8, longest, small_bias=2)
    return [*sizes, max(blocks * BLOCK // dtype.itemsize - spare, _SHORTEST_ROW)]


def _alternating(sizes: Sequence[int], last_repeats: bool) -> list[Axis]:
    return [Axis(size, (len(sizes) - i) % 2 == last_repeats) for i, size in enumerate(sizes)]


def _nearest_accepted(
    axes: list[Axis], dtype: DType, hardware: buffer.Platform
) -> tuple[list[Axis], buffer.Platform]:
    """The nearest case that upstream's tiling sends to this kernel.

    Other kernels get the shortest rows, and any row that is longer than one core's share.
    """
    while buffer.choose(axes, dtype.itemsize, hardware)[1] != buffer.IN_UB:
        row, repeats = axes[-1]
        if row < buffer.SHORT_ROW:
            axes[-1] = Axis(row + 3, repeats)
        elif hardware.cores > 1:
            hardware = hardware._replace(cores=hardware.cores // 2)
        else:
            axes[-1] = Axis(max(row * 3 // 4, buffer.SHORT_ROW), repeats)
    return axes, hardware


def _case(dtype: DType, axes: Sequence[Axis], cores: int) -> Case:
    src, dst = [axis.input_size for axis in axes], [axis.size for axis in axes]
    if len(axes) <= MAX_RANK:
        return {"dtype": dtype.name, "src": src, "dst": dst, "cores": cores}
    # Each of Tile's axes is a repeated one outside a kept one.
    first, last = [1] * (not axes[0].repeated), [1] * axes[-1].repeated
    sizes = [*first, *dst, *last]
    tiled = [copies * size for copies, size in zip(sizes[::2], sizes[1::2], strict=True)]
    return {"dtype": dtype.name, "src": sizes[1::2], "dst": tiled, "cores": cores, "tile": True}


_OUTER_AXES = ("second", "third", "fourth", "fifth")


def _space(platform: ascdiff.Platform) -> Space:
    return {
        "dtype": _WIDTHS,
        "cores": platform.core_counts,
        "fills": (False, True),
        "rank": range(2, len(_OUTER_AXES) + 2),
        "row": range(_SHORTEST_ROW, 2**16),
        **dict.fromkeys(_OUTER_AXES, range(2, 2**20)),
    }


def _searched_case(dtype: DType, cores: int, fills: bool, rank: int, **sizes: int) -> Case:
    innermost_first = [sizes[name] for name in ("row", *_OUTER_AXES)[:rank]]
    return _case(dtype, _alternating(innermost_first[::-1], fills), cores)


def _corners(case: Case) -> dict[str, float]:
    plan = Plan.of_case(case)
    fields, itemsize = plan.tiling, plan.dtype.itemsize
    room, step = fields["tensorSize"], fields["uLpUnit"]
    volumes, planes, rows = [1, 1, 1, *fields["xSize"][: fields["uAxisCnt"] - 1]][-3:]
    splits_u = fields["doubleMode"] == tiling.SPLIT_U
    fewer, more = sorted(count / case["cores"] for count in outer_counts(plan.axes[:-1]))
    return {
        "the loop unit is zero": plan.padded_row / (room + 1),
        "the buffer ends inside a block": BLOCK / 2 / gcd(room * itemsize, UB_BYTES),
        "a row takes half of the largest buffer": 8 * plan.padded_row * itemsize / UB_BYTES,
        "the UB is full": 2 * fields["bufferCnt"] * room * itemsize / UB_BYTES,
        "a tile fills its buffer": volumes * planes * rows * plan.padded_row / room,
        "a tile's rows pass 8 bits": rows / (2**8 + 1),
        "a tile's planes pass 8 bits": planes / (2**8 + 1),
        "a tile's volumes pass 8 bits": volumes / (2**8 + 1),
        "a copy has too many bursts": volumes * planes * rows / (_MOST_BURSTS + 1),
        "a core's outer loop passes 8 bits": max(fields["ntcALen"], fields["ntcBLen"]) / (2**8 + 1),
        "kept and repeated rows each fall just short of the cores": more < 1 and 2 * fewer,
        "a core starts past 16 bits along the cut axis": fields["blockAxis"] == tiling.U
        and (fields["usedCoreCnt"] - 1) * fields["ntcULen"] * fields["uInOffset"] / 2**16,
        "the last core has no whole tile": fields["tcULen"] < step,
        "the copies of a tile are split between cores": fields["doubleMode"] == tiling.SPLIT_B,
        "the second split leaves a core only a tail": splits_u
        and 0 < fields["tcULen"] < step * fields["dFactor"],
    }


def _cost(case: Case) -> float:
    plan = Plan.of_case(case)
    fields = plan.tiling
    nbytes = prod(case["dst"]) * plan.dtype.itemsize
    if fields["uLpUnit"] == 0:
        return nbytes / 2048
    stores = ceil_div(plan.padded_row * plan.dtype.itemsize, REPEAT)
    stores *= prod(fields["xSize"][: fields["uAxisCnt"] - 1])
    tiles = ceil_div(fields["ntcULen"], fields["uLpUnit"])
    expansions = tiles if fields["isUNotB"] else 1
    each_core = fields["ntcALen"] * (expansions * (3 * stores + 12) + tiles * fields["ntcBLen"])
    return float(tiling.cores_used(fields) * each_core + nbytes / 2048)


TILINGS = ascdiff.TilingSearch(space=_space, case=_searched_case, corners=_corners, cost=_cost)
