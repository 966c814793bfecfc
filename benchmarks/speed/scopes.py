"""Kernels whose vector scopes run as batches, against numpy and against one call at a time."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st

import ascdiff
from ascdiff.backends.base import Backend
from ascdiff.case.job import prepare
from benchmarks.speed.casts import checked_run, normal_values
from benchmarks.speed.timing import Row, in_turn, milliseconds, ratio
from kernels_py.ascendc.batch.run import batching
from kernels_py.core.dtypes import F32, Array

_CORES = 64
_ELEMENTS, _TILE = 1 << 22, 1 << 13
_ROWS, _COLUMNS, _EPSILON = 512, 2048, 1e-6
_KERNEL = {"source": "register_kernels.cpp", "chip": "950", "cases": st.just({})}


def _operands() -> tuple[Array, Array]:
    a = normal_values(_ELEMENTS)
    return a, a[::-1].copy()


def _five_calls(a: Array, b: Array) -> Array:
    return np.maximum(np.abs(a * F32.type(2) + b) * a, b)


@ascdiff.kernel(entry="lanewise", **_KERNEL)
def lanewise(data):
    a, b = _operands()
    args = [a, b, ascdiff.Output(_five_calls(a, b)), _ELEMENTS // _CORES, _TILE]
    return ascdiff.Launch(args=args, cores=_CORES)


@ascdiff.kernel(entry="rms_norm", **_KERNEL)
def rms_norm(data):
    x, gamma = normal_values(_ROWS * _COLUMNS).reshape(_ROWS, -1), normal_values(_COLUMNS)
    y = x / np.sqrt((x * x).mean(axis=1, keepdims=True) + _EPSILON) * gamma
    args = [x, gamma, ascdiff.Output(y), _ROWS // _CORES, _COLUMNS, _EPSILON]
    return ascdiff.Launch(args=args, cores=_CORES, compare=ascdiff.Tolerance(rtol=1e-5))


def against_numpy(backend: Backend) -> Iterator[Row]:
    job, operands = prepare(lanewise, {}), _operands()
    ours, theirs = in_turn(
        lambda: checked_run(backend, job), lambda: _five_calls(*operands), rounds=5
    )
    work = "five lane-wise register calls on 4M floats"
    yield Row(
        work, backend.name, "numpy", ratio(ours, theirs), 50, False, milliseconds(ours, theirs)
    )


def against_single_calls(backend: Backend) -> Iterator[Row]:
    job = prepare(rms_norm, {})

    def one_at_a_time() -> None:
        batching.is_on = False
        try:
            checked_run(backend, job)
        finally:
            batching.is_on = True

    ours, theirs = in_turn(lambda: checked_run(backend, job), one_at_a_time, rounds=3)
    work, against = "a register RMS norm of 512 by 2,048", "one call at a time"
    yield Row(work, backend.name, against, ratio(theirs, ours), 5, True, milliseconds(ours, theirs))
