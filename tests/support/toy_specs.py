"""Specs of a small copy with planted faults. They have Python ports, so they need no compiler."""

import os
import time
from pathlib import Path

import numpy as np
from hypothesis import strategies as st

import ascdiff
from kernels_py import ascendc as ac
from kernels_py.core.faults import NotEmulated

I32 = np.dtype("int32")
BLOCKS = {"blocks": ascdiff.sizes(max_value=200)}


def copy(x, y, workspace, tiling, variant):
    n, faults = tiling["n"], tiling["faults"]
    tile = ac.PlaceTensor(0, 8192).viewed(I32)
    ac.DataCopy(tile, ac.GlobalTensor.at(x, I32), n - 8 * ("short load" in faults))  # load
    if "overwrite" in faults:
        _order("MTE2_V")
        ac.Duplicate(tile[8], 7, 8)  # overwrite
        _order("V_MTE3")
    while "endless" in faults:
        ac.PipeBarrier("PIPE_V")
        ac.PipeBarrier("PIPE_MTE2")
    if "no store" in faults:
        return
    if "unknown call" in faults:
        raise NotEmulated("Sort32")
    if "typo" in faults:
        tile.no_such_method()  # typo
    if "no flag" not in faults:
        _order("MTE2_MTE3")
    ac.DataCopy(ac.GlobalTensor.at(y, I32), tile, n - 8 * ("short store" in faults))  # store


def _order(event):
    ac.SetFlag(event, 0)
    ac.WaitFlag(event, 0)


def launch(data, blocks, *faults, **more):
    x = data.tensor(8 * blocks, I32)
    tiling = {"n": x.size, "faults": faults}
    return ascdiff.Launch(inputs={"x": x}, expect={"y": x}, tiling=tiling, **more)


def toy(cases=BLOCKS, **more):
    return ascdiff.kernel(port=copy, chip="910b", auto_sync=False, cases=cases, **more)


@toy()
def clean(data, blocks: int, fault: str = ""):
    return launch(data, blocks, fault)


@toy({**BLOCKS, "mode": st.integers(0, 3)})
def two_defects(data, blocks: int, mode: int):
    short = blocks >= 21 and mode == 1 and "short store"
    return launch(data, blocks, short, blocks >= 5 and mode == 2 and "no flag")


_BELOW_100 = ascdiff.Known(
    name="short",
    summary="the last block is dropped",
    checks=["unwritten"],
    when=lambda case: 21 <= case["blocks"] < 100,
)


@toy({"blocks": st.integers(1, 99)}, known=[_BELOW_100], wide={"blocks": st.integers(100, 200)})
def listed(data, blocks: int):
    return launch(data, blocks, blocks >= 21 and "short store")


@toy(dict.fromkeys("abc", st.integers(0, 99)))
def needle(data, a: int, b: int, c: int):
    """One case in a million fails, and a score leads to it."""
    distance = abs(a - 71) + abs(b - 13) + abs(c - 58)
    return launch(data, 2, not distance and "short store", scores={"near": -distance})


def _maze_port(x, y, workspace, tiling, variant):
    a, b, c, d, e = tiling["turns"]
    if a == 3:
        ac.PipeBarrier("PIPE_V")
        if b == 5:
            ac.PipeBarrier("PIPE_V")
            if c == 1:
                ac.PipeBarrier("PIPE_V")
                if d == 6:
                    ac.PipeBarrier("PIPE_V")
                    if e == 2:
                        return
    copy(x, y, workspace, tiling, variant)


@ascdiff.kernel(port=_maze_port, chip="910b", cases={"turns": st.tuples(*[st.integers(0, 7)] * 5)})
def maze(data, turns):
    """One case in 32,768 fails, and new lines lead to it."""
    made = launch(data, 1)
    made.tiling["turns"] = turns
    return made


@toy(
    tilings=ascdiff.TilingSearch(
        space={"blocks": range(1, 201), "rows": range(10**9)},
        corners=lambda case: {"rows pass 20 bits": case["rows"] / 2**20},
    )
)
def cornered(data, blocks: int, rows: int = 0):
    return launch(data, blocks + 1, rows >= 2**20 and "short store")


@toy()
def endless(data, blocks: int):
    return launch(data, blocks, blocks >= 21 and "endless")


@toy()
def falls_short(data, blocks: int):
    return launch(data, blocks, "no store" if blocks == 1 else "short store")


@toy()
def stalls(data, blocks: int):
    """Fails at once, and never comes back from a case that shrinking is sure to try."""
    time.sleep(3600 * (blocks == 2))
    return launch(data, blocks, blocks > 1 and "short store")


@toy()
def watched(data, blocks: int):
    """Leaves its process's id in the working folder."""
    Path(f"{os.getpid()}.pid").touch()
    time.sleep(0.02)
    return launch(data, blocks, blocks >= 21 and "short store")
