"""A spec with a Python port, so that it needs no compiler, whose fault can be changed."""

from pathlib import Path

SPEC = """\
import ascdiff
import numpy as np
from kernels_py import ascendc as ac


def port(x, y, workspace, tiling, variant):
    dtype, n = np.dtype("int32"), tiling["n"]
    tile = ac.PlaceTensor(0, 1024).viewed(dtype)
    ac.DataCopy(tile, ac.GlobalTensor.at(x, dtype), {loaded})
    ac.SetFlag("MTE2_MTE3", 0)
    ac.WaitFlag("MTE2_MTE3", 0)
    ac.DataCopy(ac.GlobalTensor.at(y, dtype), tile, {stored})


@ascdiff.kernel(port=port, chip="910b", cases={{"blocks": ascdiff.sizes(2, 16)}})
def copy(data, blocks: int):
    x = data.tensor(8 * blocks, "int32")
    return ascdiff.Launch(inputs=[x], expect=[x], tiling={{"n": x.size}})
"""

FAULTS = {
    None: {"loaded": "n", "stored": "n"},
    "bounds": {"loaded": "n + 8", "stored": "n"},
    "unwritten": {"loaded": "n", "stored": "n - 8"},
    "shorter": {"loaded": "n", "stored": "n - 16"},
}


def write_spec(path: Path, fault: str | None) -> Path:
    path.write_text(SPEC.format(**FAULTS[fault]))
    return path
