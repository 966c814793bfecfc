"""The same casts on the interpreters of two other machines. Their outputs are checked too."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from ascdiff.backends.base import Backend
from benchmarks.speed.casts import CORES, ELEMENTS, TILE, cast_job, checked_run, normal_values
from benchmarks.speed.timing import Row, medians, milliseconds
from kernels_py.core.dtypes import F16, Array

PACKAGES = ("jax", "torch", "triton")
_SMALLEST_FRESH = 1000

Cast = Callable[[Array], Array]


def against_peers(backends: Sequence[Backend]) -> Iterator[Row]:
    values = normal_values(ELEMENTS)
    job = cast_job(values, F16, CORES)
    work = "1M float32 to float16"
    for name, cast, target in (("Pallas, warm", _pallas, 40), ("Triton", _triton(), 10)):
        ours = [lambda backend=backend: checked_run(backend, job) for backend in backends]
        yield from _rows(work, name, target, backends, ours, _checked(cast, lambda: values))

    def fresh() -> Callable[[], Array]:
        counts = itertools.count(_SMALLEST_FRESH)
        return lambda: normal_values(next(counts))

    def small_run(backend: Backend) -> Callable[[], None]:
        values = fresh()
        return lambda: checked_run(backend, cast_job(values(), F16, 1))

    ours = [small_run(backend) for backend in backends]
    work = "a small cast, a fresh shape each time"
    yield from _rows(work, "Pallas", 1000, backends, ours, _checked(_pallas, fresh()))


def _rows(work, peer, target, backends, ours, theirs) -> Iterator[Row]:
    *our_times, their_time = medians(*ours, theirs, rounds=9)
    for backend, time in zip(backends, our_times, strict=True):
        detail = milliseconds(time, their_time)
        yield Row(work, backend.name, peer, their_time / time, target, faster=True, detail=detail)


def _checked(cast: Cast, next_values: Callable[[], Array]) -> Callable[[], None]:
    expected: dict[int, bytes] = {}

    def run() -> None:
        values = next_values()
        if len(values) not in expected:
            expected[len(values)] = values.astype(F16).tobytes()
        if cast(values).tobytes() != expected[len(values)]:
            raise AssertionError("a peer's cast differs from numpy's")

    return run


def _pallas(values: Array) -> Array:
    return np.asarray(_pallas_call(len(values))(values))


@cache
def _pallas_call(count: int):
    import jax
    from jax.experimental import pallas
    from jax.experimental.pallas import tpu

    def kernel(x, y):
        y[...] = x[...].astype(y.dtype)

    tile = min(count, TILE)
    block = pallas.BlockSpec((tile,), lambda index: (index,))
    call = pallas.pallas_call(
        kernel,
        out_shape=jax.ShapeDtypeStruct((count,), F16),
        grid=(count // tile,),
        in_specs=[block],
        out_specs=block,
        interpret=tpu.InterpretParams(detect_races=True),
    )
    return jax.jit(call)


def _triton() -> Cast:
    os.environ["TRITON_INTERPRET"] = "1"
    import torch

    from benchmarks.speed.triton_cast import kernel

    def cast(values: Array) -> Array:
        result = torch.empty(len(values), dtype=torch.float16)
        kernel[(-(-len(values) // TILE),)](torch.from_numpy(values), result, len(values), TILE)
        return result.numpy()

    return cast
