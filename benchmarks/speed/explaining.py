"""Explaining a failure at the end of a million calls, against the same case passing."""

import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from hypothesis import strategies as st

import ascdiff
from ascdiff.backends.base import Backend, Options
from ascdiff.case.job import prepare
from ascdiff.run.runner import make_backend
from benchmarks.speed.scaling import peak_bytes
from benchmarks.speed.timing import Row, milliseconds, ratio

_CORES, _TILE, _CALLS_OF_A_TILE = 8, 32, 11
_TILES = -(-1_000_000 // (_CORES * _CALLS_OF_A_TILE))
_CHECKS = ([], ["bounds"], ["mismatch"])
"""What each of the kernel's mistakes must give."""


@ascdiff.kernel(source="late_failure.cpp", chip="910b", cases=st.just({}))
def late_failure(data, tiles: int, mistake: int):
    x = np.arange(_CORES * tiles * _TILE, dtype=np.float32)
    tiling = {"tiles": tiles, "mistake": mistake}
    return ascdiff.Launch(inputs=[x], expect=[2 * x], tiling=tiling, cores=_CORES)


def against_passing(backend: Backend, rounds: int = 3) -> Iterator[Row]:
    if backend.name != "source":
        return
    times: list[list[float]] = [[] for _ in _CHECKS]
    peaks: list[list[float]] = [[] for _ in _CHECKS]
    for _ in range(rounds):
        for mistake in range(len(_CHECKS)):
            # A process's peak never falls, so each measurement needs a fresh one.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                seconds, grown = fresh.submit(_measure, backend.options, mistake).result()
            times[mistake].append(seconds)
            peaks[mistake].append(grown)
    for mistake, name in ((1, "a check's fault"), (2, "a mismatch")):
        work = f"explaining {name} after a million calls"
        pair = times[mistake], times[0]
        yield Row(work, backend.name, "a pass", ratio(*pair), 4, detail=milliseconds(*pair))
        pair = peaks[mistake], peaks[0]
        detail = " against ".join(f"{np.median(each) / 2**20:.1f} MiB" for each in pair)
        yield Row(work, backend.name, "a pass, in memory", ratio(*pair), 1.5, detail=detail)


def _measure(options: Options, mistake: int) -> tuple[float, int]:
    """The time, and the rise in the peak, beyond a small case of the same kind."""
    backend = make_backend("source", options)
    for tiles in (1, _TILES):
        before, started = peak_bytes(), time.process_time()
        result = backend.run(prepare(late_failure, {"tiles": tiles, "mistake": mistake}), [], False)
        found = [each.check for each in result.findings if each.line]
        if found != _CHECKS[mistake] or len(found) != len(result.findings):
            raise AssertionError(f"the benchmark's own case gives {result.findings}")
    return time.process_time() - started, peak_bytes() - before
