"""A register load or store, with its share of the scope's checks, against a numpy slice copy."""

from collections.abc import Iterator

import numpy as np
from hypothesis import strategies as st

import ascdiff
from ascdiff.backends.base import Backend
from ascdiff.case.job import prepare
from benchmarks.speed.casts import checked_run
from benchmarks.speed.timing import Row, in_turn, milliseconds, ratio
from kernels_py import ascendc as ac
from kernels_py.ascendc import reg
from kernels_py.core.chips import REPEAT
from kernels_py.core.dtypes import U8

_REGISTERS, _PASSES = 256, 20
_BYTES = _REGISTERS * REPEAT


def _port(x, y, workspace, tiling, variant) -> None:
    first, second = ac.InitBuffer(_BYTES), ac.InitBuffer(_BYTES)
    source, target = first.address, second.address
    ac.DataCopy(first, ac.GlobalTensor.at(x, U8), _BYTES)
    ac.PipeBarrier("PIPE_ALL")
    for _ in range(tiling["passes"]):
        with reg.scope():
            every_lane = reg.CreateMask(U8, "ALL")
            for offset in range(0, _BYTES, REPEAT):
                value = reg.LoadAlign(U8, source + offset, 0, "DIST_NORM")
                reg.StoreAlign(U8, target + offset, value, 0, every_lane, "DIST_NORM")
    ac.PipeBarrier("PIPE_ALL")
    ac.DataCopy(ac.GlobalTensor.at(y, U8), second, _BYTES)


@ascdiff.kernel(source="register_copy.cpp", chip="950", port=_port, cases=st.just({}))
def register_copy(data):
    x = data.tensor(_BYTES, "uint8")
    tiling = {"registers": _REGISTERS, "passes": _PASSES}
    return ascdiff.Launch(inputs=[x], expect=[x], tiling=tiling)


def against_slice_copy(backend: Backend) -> Iterator[Row]:
    job = prepare(register_copy, {})
    source, target = np.ones(_BYTES, U8), np.empty(_BYTES, U8)

    def slice_copies() -> None:
        for _ in range(2 * _PASSES):
            for start in range(0, _BYTES, REPEAT):
                target[start : start + REPEAT] = source[start : start + REPEAT]

    ours, theirs = in_turn(lambda: checked_run(backend, job), slice_copies)
    work = "a register load or store"
    detail = f"{milliseconds(ours, theirs)} for {2 * _PASSES * _REGISTERS:,}"
    yield Row(work, backend.name, "a slice copy", ratio(ours, theirs), 8, detail=detail)
