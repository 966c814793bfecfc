"""The same casts on the interpreters of two other machines. Their outputs are checked too."""

import itertools
import os
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import numpy as np

from ascdiff.backends.base import Backend
from benchmarks.speed.casts import ELEMENTS, TILE, cast_job, checked_run, normal_values
from benchmarks.speed.timing import Row, in_turn, milliseconds, ratio
from kernels_py.core.dtypes import F16, Array

PACKAGES = ("jax", "torch", "triton")
_SMALLEST_FRESH = 1000
_ROUNDS = 15
_IN_A_ROW = 20
"""One of our small casts is too short to time alone."""

Cast = Callable[[Array], Array]


def against_peers(backends: Sequence[Backend]) -> Iterator[Row]:
    same = [normal_values(ELEMENTS)]
    yield from _rows("1M float32 to float16", same, "Pallas, warm", _pallas, 40, backends)
    yield from _rows("1M float32 to float16", same, "Triton", _triton(), 10, backends)
    fresh = [normal_values(_SMALLEST_FRESH + more) for more in range(2 * _ROUNDS * _IN_A_ROW)]
    work = "a small cast of a fresh shape"
    yield from _rows(work, fresh, "Pallas", _pallas, None, backends, _IN_A_ROW)


def _rows(
    work: str,
    inputs: list[Array],
    peer: str,
    cast: Cast,
    target: int | None,
    backends: Sequence[Backend],
    in_a_row: int = 1,
) -> Iterator[Row]:
    """Each side takes the inputs in order. The peers model one core, so our launch has one too."""
    jobs = [cast_job(values, F16, cores=1) for values in inputs]
    ours = [_next_few(partial(checked_run, backend), jobs, in_a_row) for backend in backends]
    pairs = [(values, values.astype(F16).tobytes()) for values in inputs]
    theirs = _next_few(partial(_checked, cast), pairs, 1)
    # By the clock, since a peer's threads would add to its processor time.
    *our_times, their_times = in_turn(*ours, theirs, rounds=_ROUNDS, clock=time.perf_counter)
    for backend, times in zip(backends, our_times, strict=True):
        each = [taken / in_a_row for taken in times]
        speed_up, detail = ratio(their_times, each), milliseconds(each, their_times)
        yield Row(work, backend.name, peer, speed_up, target, faster=True, detail=detail)


def _next_few(run: Callable, arguments: Sequence, count: int) -> Callable[[], object]:
    endless = itertools.cycle(arguments)
    return lambda: [run(each) for each in itertools.islice(endless, count)]


def _checked(cast: Cast, pair: tuple[Array, bytes]) -> None:
    values, expected = pair
    if cast(values).tobytes() != expected:
        raise AssertionError("a peer's cast differs from numpy's")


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
