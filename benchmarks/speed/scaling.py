"""Each kernel at ten times the size: its time, and the memory that it takes beyond a small case."""

import multiprocessing
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from ascdiff.backends.base import Backend, Options
from ascdiff.case.job import prepare
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import make_backend
from benchmarks.speed.casts import checked_run
from benchmarks.speed.timing import Row, in_turn, milliseconds, ratio

CONSTANT_BYTES = 8 << 20

# The last three live in one Unified Buffer. The first two of them issue calls for each row.
_CASES = {
    "foreach-cast": lambda n: {"dtype": "float32", "out_dtype": "bfloat16", "sizes": [n << 21]},
    "broadcast-to": lambda n: {"dtype": "float32", "src": [n << 11, 1], "dst": [n << 11, 200]},
    "concat": lambda n: {"dtype": "float16", "rows": 100 * n, "cols": [7, 13]},
    "autofuse-broadcast": lambda n: {"dtype": "int64", "src": [100 * n, 1], "dst": [100 * n, 4]},
    "atvc-broadcast": lambda n: {"dtype": "float32", "src": [96 * n, 1], "dst": [96 * n, 32]},
}


def against_itself(backend: Backend) -> Iterator[Row]:
    for name in _CASES:
        small, large = in_turn(
            *(lambda size=size, name=name: _run(backend, name, size) for size in (1, 10)), rounds=7
        )
        work = f"{name} at ten times the size"
        yield Row(
            work,
            backend.name,
            "its time",
            ratio(large, small),
            12,
            detail=milliseconds(large, small),
        )

        # A process's peak never falls, so each measurement needs a fresh one.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            grown, tensors = fresh.submit(_growth, backend.name, backend.options, name).result()
        detail = f"{grown / 2**20:.1f} MiB for {tensors / 2**20:.2f} MiB"
        share = max(grown - CONSTANT_BYTES, 0) / tensors
        yield Row(work, backend.name, "its tensors, in memory", share, 4, detail=detail)


def _run(backend: Backend, name: str, size: int) -> int:
    """The whole case, from making its data to comparing. Returns the bytes of its tensors."""
    job = prepare(load_kernel(name), _CASES[name](size))
    checked_run(backend, job)
    return job.layout.nbytes


def _growth(backend_name: str, options: Options, name: str) -> tuple[int, int]:
    backend = make_backend(backend_name, options)
    small = _run(backend, name, 1)
    before = peak_bytes()
    tensors = _run(backend, name, 10)
    return peak_bytes() - before, tensors - small


def peak_bytes() -> int:
    # The usual `ru_maxrss` starts from the parent's peak.
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) << 10 for line in status if line.startswith("VmHWM"))
