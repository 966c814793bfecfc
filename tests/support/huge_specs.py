"""A port that copies a tensor of any size, with the mistake that its case names."""

from functools import partial
from pathlib import Path

import numpy as np

import ascdiff
from ascdiff.case.host_outcomes import OperatorLaunch
from kernels_py import ascendc as ac
from kernels_py.core.dtypes import I8, I32

SPEC = __file__
CORES = 48


def line_of(comment):
    lines = Path(SPEC).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"# {comment}"))


def burst(nbytes):
    return ac.DataCopyExtParams(1, nbytes)


def port(x, sizes, y, count, workspace, tiling, variant):
    x, y = ac.GlobalTensor.at(x, I8), ac.GlobalTensor.at(y, I8)
    mistake, core = tiling["mistake"], ac.GetBlockIdx()
    # The tile's length comes from a small tensor, which must have its real value.
    longest = 32 if mistake == "small tiles" else ac.GetValue(ac.GlobalTensor.at(sizes, I32), 0)
    tile = ac.InitBuffer(longest).viewed(I8)
    share = tiling["total"] // CORES
    offset = core * share
    end = offset + share if core < CORES - 1 else tiling["total"] - (mistake == "short")
    while offset < end:
        length = min(longest, end - offset)
        wrapped = {"signed": (offset + 2**31) % 2**32 - 2**31, "unsigned": offset % 2**32}
        start = wrapped.get(mistake, offset)
        ac.DataCopyPad(tile, x[start], burst(length))  # load
        ac.PipeBarrier("PIPE_ALL")
        if mistake in ("branches", "reads one") and ac.GetValue(tile if "b" in mistake else x, 0):
            return
        ac.DataCopyPad(y[start], tile, burst(length))  # store
        if mistake != "no flag":
            ac.PipeBarrier("PIPE_ALL")
        offset = (offset + length) % (2**32 if mistake == "endless" else 2**64)
    if mistake != "unasked" and (mistake not in ("no count", "half asked") or core != 5):
        place = 0 if mistake == "same sum" else core
        ac.DataCopyPad(ac.GlobalTensor.at(count, I8)[place], tile, burst(1))  # count


@ascdiff.kernel(port=port, chip="910b", cases={})
def copy(data, total: int, mistake: str = ""):
    x = data.tensor(total, "int8")
    sizes = data.tensor(1, "int32", low=184 << 10, high=184 << 10)
    y = (
        np.ones(total, "int8")
        if mistake == "own array"
        else np.sort(x)
        if mistake == "sorted"
        else x
    )
    count = np.zeros(1 if mistake == "same sum" else CORES, "int8")
    optional = partial(OperatorLaunch, has_reference=True, may_be_unstored=frozenset({"count"}))
    return (optional if "asked" in mistake else ascdiff.Launch)(
        inputs={"x": x, "sizes": sizes},
        expect={"y": y, "count": count},
        tiling={"total": total, "mistake": mistake},
        cores=CORES,
    )
