"""Ports whose values are worth looking at: they print, round, and leave elements undefined."""

import numpy as np
from hypothesis import strategies as st

import ascdiff
from kernels_py import ascendc as ac
from kernels_py.core.dtypes import BF16, F16, F32


def _doubling(x, y, workspace, tiling, variant):
    """Stores `stored` elements, of which the first `loaded` are twice the input's."""
    dtype, size = tiling["dtype"], tiling["dtype"].itemsize
    ac.TPipe()
    tile = ac.PlaceTensor(0, 1024).viewed(dtype)
    ac.DataCopy(tile, ac.GlobalTensor.at(x, dtype), tiling["loaded"])
    ac.PipeBarrier("PIPE_ALL")
    if dtype == F32:
        ac.Add(tile, tile, tile, 512 // size)  # double
    ac.PipeBarrier("PIPE_ALL")
    for _ in range(tiling.get("prints", 0)):
        ac.printf("<i>stored</i> \x1b[31m%d\n", tiling["stored"])
    if ac.GetBlockIdx() == 0:
        ac.DataCopy(ac.GlobalTensor.at(y, dtype), tile, tiling["stored"])


def _spec(**cases):
    return ascdiff.kernel(port=_doubling, chip="910b", cases=cases)


@_spec(blocks=st.integers(1, 16))
def talkative(data, blocks: int, prints: int = 1, cores: int = 1):
    """From five blocks on, the last is not stored."""
    x = np.arange(8 * blocks, dtype=F32)
    tiling = {"dtype": F32, "loaded": x.size, "stored": x.size - 8 * (blocks > 4), "prints": prints}
    return ascdiff.Launch(inputs={"x": x}, expect={"y": 2 * x}, tiling=tiling, cores=cores)


@_spec()
def patchy(data, masked: bool = False, loaded: int = 16):
    """A row that is copied, one that is undefined, and one that is never stored."""
    x = np.linspace(-3, 3, 48).astype(BF16).reshape(3, 16)
    y = np.ma.array(x, mask=[[row > 0] * 16 for row in range(3)]) if masked else x
    tiling = {"dtype": BF16, "loaded": loaded, "stored": 32}
    return ascdiff.Launch(inputs={"x": x}, expect={"y": y}, tiling=tiling)


@_spec(off=st.integers(0, 2))
def rounded(data, off: int, compare: str = "vendor"):
    """Its reference is `off` ULPs below 1024, and differs where no bound applies or counts."""
    x = np.array([1024, 2**-24, np.nan, np.inf, 5, *[1] * 11], F16)
    y = np.ma.array([1024 - off / 2, 0, -np.nan, np.inf, 500, *[1] * 11], F16)
    y[4] = np.ma.masked
    if compare == "exact":
        y = x
    tiling = {"dtype": F16, "loaded": 16, "stored": 16}
    return ascdiff.Launch(inputs=[x], expect=[y], tiling=tiling, compare=compare)
