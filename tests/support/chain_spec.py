"""A chain of vector calls over tiles, as a Python port whose faults the environment chooses."""

import json
import os
import time

import numpy as np
from hypothesis import strategies as st

import ascdiff
from kernels_py import ascendc as ac

F32, TILE = np.dtype("float32"), 64
_launches = []


def port(x, y, workspace, tiling, variant):
    """y = 2 * (x + 1) + 3."""
    n, fault = tiling["n"], json.loads(os.environ.get("CHAIN_FAULTS", "{}"))
    fault = {name for name, least in fault.items() if n >= least}
    _launches.append(n)
    if "slow" in fault:
        until = time.process_time() + 3600
        while time.process_time() < until:
            pass
    if "crash" in fault:
        ac.check_assert(False, "n is small")
    if "first launch" in fault and len(_launches) % 2:
        ac.SetFlag("V_S", 0)
    a, b, c = (ac.InitBuffer(4 * TILE).viewed(F32) for _ in range(3))
    b, c = (a, a) if "in place" in fault else (b, c)
    source, target = ac.GlobalTensor.at(x, F32), ac.GlobalTensor.at(y, F32)
    for start in range(0, n, TILE):
        count = min(TILE, n - start)
        whole = -(-count // 8) * 8 if "whole blocks" in fault else count
        short = count - ("short" in fault and (count < TILE or "every tile" in fault))
        burst = ac.DataCopyExtParams(1, 4 * whole)
        loaded = ac.DataCopyExtParams(1, -(-count // 8) * 32) if "over-read" in fault else burst
        ac.DataCopyPad(a, source[start], loaded)  # load
        ac.PipeBarrier("PIPE_ALL")
        ac.Adds(b, a, 1.0, count)  # first
        if "halves" in fault:
            halves(a, b, c, count)
            ac.PipeBarrier("PIPE_ALL"), ac.DataCopyPad(target[start], c, burst)  # one line
            continue
        factor = 0.0 if "zero" in fault else 2.5 if "factor" in fault else 2.0
        ac.Muls(c, b, factor, short)  # middle
        ac.Adds(c, c, 3.0, count)  # last
        if "harmless" in fault:
            ac.Maxs(c, c, -1e9, count)
        ac.PipeBarrier("PIPE_ALL")
        ac.DataCopyPad(target[0 if "stuck" in fault else start], c, burst)  # store
        ac.PipeBarrier("PIPE_ALL")


def halves(a, b, c, count):
    """The second half of the tile is computed from the first half of its source."""
    for start in range(0, count, TILE // 2):
        ac.Muls(c[start], b, 2.0, TILE // 2)  # stuck source
        ac.Adds(c[start], c[start], 3.0, TILE // 2)


def launch(data, n):
    x = data.tensor(n, F32, low=1, high=9)
    return ascdiff.Launch(inputs={"x": x}, expect={"y": 2 * (x + 1) + 3}, tiling={"n": n})


def chain(name, cases=None, **more):
    def spec(data, n: int):
        return launch(data, n)

    cases = cases or {"n": st.integers(1, 200)}
    return ascdiff.kernel(port=port, chip="910b", name=name, cases=cases, **more)(spec)


def known(checks, least=100, **more):
    def when(case):
        return case["n"] >= least

    return [ascdiff.Known(name="listed", summary="it is listed", checks=checks, when=when, **more)]


plain = chain("plain")
padded = chain("padded", padding=28)
listed = chain("listed", known=known(["mismatch"]))
described = chain(
    "described", known=known(["mismatch"], gives=lambda case, inputs: [2.5 * (inputs["x"] + 1) + 3])
)
overruns = chain("overruns", known=known(["bounds"], least=1))
always_crashes = chain("always_crashes", known=known(["crash"], least=1))
excuses_idleness = chain("excuses_idleness", known=known(["unwritten"], least=1))


@ascdiff.kernel(port=port, chip="910b", cases={"n": st.integers(1, 200)})
def refuses_odd(data, n: int):
    if n % 2:
        raise ascdiff.InvalidCase("n is odd")
    return launch(data, n)


@ascdiff.kernel(
    port=port,
    chip=["910b", "950"],
    cases={"dtype": st.sampled_from(["float16", "float32"]), "mode": st.just("half")},
)
def typed(data, dtype: str, mode: str):
    print("given:", dtype, mode)
    return launch(data, 8)


@ascdiff.kernel(source="absent.cpp", chip="910b", cases={})
def only_cpp(data):
    return launch(data, 8)


@ascdiff.kernel(port=port, chip="910b", cases={"error": st.just("memory")})
def exhausted(data, error: str):
    raise MemoryError if error == "memory" else OSError(28, "No space left on device")
