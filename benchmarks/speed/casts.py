"""`foreach-cast` against numpy. The peers are given the same work."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ascdiff.backends.base import Backend
from ascdiff.case.compare import differing
from ascdiff.case.job import Job, prepare
from ascdiff.case.layout import lay_out
from ascdiff.run.lookup import load_kernel
from benchmarks.speed.timing import Row, in_turn, milliseconds, ratio
from kernels_py.core.dtypes import BF16, F32, Array, DType
from kernels_py.kernels.foreach_cast.tiling import ub_for_chunk

ELEMENTS = 1 << 20
TILE = 1 << 14
CORES = 32


def normal_values(count: int) -> Array:
    """numpy's float16 cast is many times slower on subnormals, which would flatter any emulator."""
    return np.random.default_rng(count).standard_normal(count, F32)


def cast_job(values: Array, dtype: DType, cores: int) -> Job:
    case = {"dtype": "float32", "out_dtype": dtype.name, "sizes": [len(values)], "cores": cores}
    job = prepare(load_kernel("foreach-cast"), case | {"ub_bytes": ub_for_chunk(TILE)})
    launch = replace(job.launch, inputs={"x": [values]}, expect={"y": [values.astype(dtype)]})
    return replace(job, launch=launch, layout=lay_out(launch))


def checked_run(backend: Backend, job: Job) -> None:
    """Fresh global memory, the launch with every check, and the comparison with numpy."""
    result = backend.run(job, [], False)
    if result.findings or result.outputs is None:
        raise AssertionError(f"the benchmark's own case fails: {result.findings}")


def against_astype(backend: Backend) -> Iterator[Row]:
    values = normal_values(ELEMENTS)
    job = cast_job(values, BF16, CORES)
    ours, least, theirs = in_turn(
        lambda: checked_run(backend, job), _bare(values), lambda: values.astype(BF16), rounds=41
    )
    detail = f"{milliseconds(ours, theirs)}; the data alone takes {ratio(least, theirs):.1f} times"
    work = "1M float32 to bfloat16"
    yield Row(work, backend.name, "astype", ratio(ours, theirs), None, detail=detail)


def _bare(values: Array) -> Callable[[], object]:
    """What no emulator can leave out: each tile's load, cast and store, and the comparison."""
    expected = values.astype(BF16)
    loaded, converted, output = np.empty(TILE, F32), np.empty(TILE, BF16), np.empty_like(expected)

    def run() -> object:
        for start in range(0, len(values), TILE):
            loaded[:] = values[start : start + TILE]
            converted[:] = loaded
            output[start : start + TILE] = converted
        return differing(output, expected, "exact")

    return run
