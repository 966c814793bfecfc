"""Lists of tensors, on real and scaled-down UBs, and the corners of their tiling."""

from collections.abc import Sequence

from hypothesis import strategies as st

import ascdiff
from ascdiff.builtin.byte_choices import ByteChoices, from_bytes_with_items, repeated_to
from ascdiff.builtin.foreach_cast.workload import CHUNK_UNIT, Workload
from ascdiff.spec.launch import Case
from ascdiff.spec.tiling_search import Space
from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import DType
from kernels_py.kernels.foreach_cast import tiling
from kernels_py.kernels.foreach_cast.tiling import MAX_CORES, MAX_TENSORS

PAIRS = list(tiling.KEYS)
_REAL_UB = None
_SCALED_CHUNKS = [CHUNK_UNIT * blocks for blocks in (1, 1, 1, 2, 3, 4, 5, 16, 17, 256)]
_RAGGED_CHUNKS = [4, 8, 12, 20, 24, 100, 1000]
_MOST_ELEMENTS = 2**21


def sent(platform: ascdiff.Platform) -> st.SearchStrategy[Case]:
    return _lists(platform, [*[_REAL_UB] * 6, *_SCALED_CHUNKS], most_chunks=300)


def accepted(platform: ascdiff.Platform) -> st.SearchStrategy[Case]:
    return _lists(platform, _RAGGED_CHUNKS, most_chunks=4)


def _lists(
    platform: ascdiff.Platform, chunks: Sequence[int | None], most_chunks: int
) -> st.SearchStrategy[Case]:
    def build(choices: ByteChoices, tensors: list[ByteChoices]) -> Case:
        pair, scaled_chunk = choices.pick(PAIRS), choices.pick(chunks)
        chunk = scaled_chunk or tiling.chunk_elements(platform.chip.tiling_ub_bytes)
        cores = choices.cores(platform)
        is_long, wanted = choices.chance(0.06), choices.size(5, MAX_TENSORS + 60)
        length = min(wanted, MAX_TENSORS) if is_long else 1
        fills_blocks = choices.chance(0.3)
        # A real chunk is long, so a fast case can have only a few for each core.
        most = chunk * (most_chunks if scaled_chunk else 4 * cores)
        affordable = min(max(most // length, 2 * chunk), _MOST_ELEMENTS // length)
        drawn = [min(_size(own, chunk, most), affordable) for own in tensors]
        sizes = repeated_to(drawn, length)
        if fills_blocks:
            sizes[sizes.index(max(sizes))] += -sum(sizes) % (BLOCK // pair[0].itemsize)
        return _case(pair, sizes, cores, scaled_chunk)

    return from_bytes_with_items(build, 12, 7)


def _size(choices: ByteChoices, chunk: int, most: int) -> int:
    is_empty, unit = not choices.chance(0.8), choices.pick((CHUNK_UNIT, CHUNK_UNIT, chunk))
    # The range goes past the limit and is then clipped, so the longest size is drawn often.
    size = choices.near(min(choices.size(1, most * 3 // 2, small_bias=2.2), most - 3), unit, 0.25)
    return 0 if is_empty else size


def _case(pair: tuple[DType, DType], sizes: list[int], cores: int, chunk: int | None) -> Case:
    case = {"dtype": pair[0].name, "out_dtype": pair[1].name, "sizes": sizes, "cores": cores}
    return case if chunk is _REAL_UB else case | {"ub_bytes": tiling.ub_for_chunk(chunk)}


def _space(platform: ascdiff.Platform) -> Space:
    return {
        "pair": PAIRS,
        "chunk": (_REAL_UB, CHUNK_UNIT),
        "cores": (1, *platform.core_counts),
        "first": range(2**26),
        "middle": range(2**20),
        "last": range(2**26),
        "length": range(1, MAX_TENSORS + 1),
    }


def _searched_case(
    pair: tuple[DType, DType],
    chunk: int | None,
    cores: int,
    first: int,
    middle: int,
    last: int,
    length: int,
) -> Case:
    return _case(pair, [first, *[middle] * (length - 2), last][:length], cores, chunk)


def _corners(case: Case) -> dict[str, float]:
    work = Workload.of_case(case)
    total, stretches = sum(work.sizes), list(work.stretches())
    chunks = min(max(stretches), total) / work.chunk
    return {
        "nothing to convert": 1 / (1 + total),
        "the list of tensors is full": len(work.sizes) / MAX_TENSORS,
        "the lists of cores are full": work.cores_used / MAX_CORES,
        "the last core's share is whole blocks": total > 0 and work.is_whole_blocks,
        "a core's stretch of a tensor is empty": 0 in stretches,
        "the stretches do not add up": sum(stretches) != total,
        "a core's stretch has no tail": any(n and n % work.chunk == 0 for n in stretches),
        "a real UB is filled twice": work.reach == "real" and chunks / 2,
        "a chunk's number passes 8 bits": chunks / (2**8 + 1),
    }


def _cost(case: Case) -> float:
    work = Workload.of_case(case)
    return work.calls + sum(work.sizes) / 256


TILINGS = ascdiff.TilingSearch(space=_space, case=_searched_case, corners=_corners, cost=_cost)
