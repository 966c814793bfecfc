"""The known defects of `foreach_cast.h` and its tiling, each with the condition that trips it."""

from collections.abc import Callable

import ascdiff
from ascdiff.builtin.foreach_cast.workload import CHUNK_UNIT, Workload
from ascdiff.spec.launch import Case
from kernels_py.kernels.foreach_cast.tiling import MAX_CORES

INDEXED_CHUNKS = 2**16


def _for_workload(condition: Callable[[Workload], bool]) -> Callable[[Case], bool]:
    return lambda case: condition(Workload.of_case(case))


KNOWN = (
    ascdiff.Known(
        name="empty-tail-on-50-cores",
        summary="on 50 cores, an empty last tensor makes the tiling move core 0's start",
        checks=["unwritten", "range", "bounds", "hang"],
        when=_for_workload(
            lambda work: (
                work.cores_used == MAX_CORES and work.is_whole_blocks and work.sizes[-1] == 0
            )
        ),
    ),
    ascdiff.Known(
        name="fifty-empty-tensors",
        summary="a list of 50 or more tensors, all empty, overruns the tiling's lists of cores",
        checks=["bounds", "uninitialised", "range", "hang"],
        when=_for_workload(lambda work: len(work.sizes) >= MAX_CORES and not any(work.sizes)),
    ),
    ascdiff.Known(
        name="chunk-index-wraps",
        summary="a core's 65,537th chunk of one tensor is taken for its first",
        checks=["unwritten"],
        when=_for_workload(lambda work: work.longest_stretch > INDEXED_CHUNKS * work.chunk),
        reachable=False,
    ),
    ascdiff.Known(
        name="ragged-chunk",
        summary="a chunk that is not whole blocks of 16-bit elements loses its end",
        checks=["alignment", "unwritten", "uninitialised", "mismatch"],
        when=_for_workload(
            lambda work: (
                work.chunk % CHUNK_UNIT != 0
                and any(count // work.chunk for count in work.stretches())
            )
        ),
        reachable=False,
    ),
)
