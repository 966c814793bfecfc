"""The host's share: cut a list of tensors, laid end to end, into one stretch for each core."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from kernels_py.core.chips import BLOCK
from kernels_py.core.dtypes import BF16, F16, F32
from kernels_py.core.integers import ceil_div, round_down

MAX_TENSORS = 256
MAX_CORES = 50
TILING_BYTES = 3056
KEYS = {(F32, F16): 13, (F16, F32): 14, (F32, BF16): 15, (BF16, F32): 16}


def buffer_bytes(ub_bytes: int) -> int:
    return round_down(ub_bytes - TILING_BYTES, BLOCK) // 2


def chunk_elements(ub_bytes: int) -> int:
    return buffer_bytes(ub_bytes) // F32.itemsize


def ub_for_chunk(elements: int) -> int:
    """The smallest UB on which the kernel moves this many elements at a time."""
    return TILING_BYTES + 2 * elements * F32.itemsize


def cores_used(total: int, itemsize: int, cores: int) -> int:
    return min(max(ceil_div(total * itemsize, BLOCK), 1), cores, MAX_CORES)


def tile(sizes: Sequence[int], itemsize: int, cores: int, ub_bytes: int) -> dict[str, Any]:
    """ForeachCommonTilingData for tensors of these sizes, to run on `cores_used` cores."""
    per_block = BLOCK // itemsize
    used = cores_used(sum(sizes), itemsize, cores)
    blocks_each, spare_blocks = divmod(ceil_div(sum(sizes), per_block), used)

    # Upstream keeps the four lists back to back and never checks a core's number against their
    # length, so a 51st entry lands in the next list. These views share memory in the same way.
    members = memoryview(bytearray(4096))
    first_tensor, last_tensor = members.cast("H"), members[2 * MAX_CORES :].cast("H")
    first_offset = members[4 * MAX_CORES :].cast("q")
    last_offset = members[12 * MAX_CORES :].cast("q")

    core = gathered = position = tensor = 0
    while tensor < len(sizes):
        quota = (blocks_each + (core < spare_blocks)) * per_block
        if gathered + sizes[tensor] - position < quota:
            gathered += sizes[tensor] - position
            tensor, position = tensor + 1, 0
            continue
        position += quota - gathered
        last_tensor[core], last_offset[core] = tensor, position - 1
        core, gathered = core + 1, 0
        if position >= sizes[tensor]:
            tensor += 1
            if core == used:
                continue  # Upstream leaves `position` stale here.
            position = 0
        first_tensor[core], first_offset[core] = tensor, position
    if gathered:
        last_tensor[core], last_offset[core] = len(sizes) - 1, sizes[-1] - 1

    return {
        "inputsTensorUbSize": buffer_bytes(ub_bytes),
        "tensorDataCountList": [*sizes, *[0] * (MAX_TENSORS - len(sizes))],
        "tensorStartList": first_tensor[:MAX_CORES].tolist(),
        "tensorEndList": last_tensor[:MAX_CORES].tolist(),
        "tensorStartOffsetList": first_offset[:MAX_CORES].tolist(),
        "tensorEndOffsetList": last_offset[:MAX_CORES].tolist(),
    }


def stretches(tiling: Mapping[str, Any], core: int) -> Iterator[tuple[int, int, int]]:
    """Each tensor that a core works on, with the element at which it starts and where it stops."""
    first, last = tiling["tensorStartList"][core], tiling["tensorEndList"][core]
    for index in range(first, last + 1):
        start = tiling["tensorStartOffsetList"][core] if index == first else 0
        if index == last:
            yield index, start, tiling["tensorEndOffsetList"][core] + 1
        else:
            yield index, start, tiling["tensorDataCountList"][index]
