"""Memory that a call works in, and leaves with unspecified contents."""

import numpy as np

from kernels_py.core.aicore import Core
from kernels_py.core.dtypes import U8
from kernels_py.core.pipes import V
from kernels_py.core.regions import Region
from kernels_py.core.sharing import ANY_OVERLAP

RESERVED_ON_910B = 184 * 1024
"""Where the last 8 KiB begin. A kernel may allocate them, but some calls write there unasked."""


def clobber(core: Core, write: Region) -> None:
    core.access(V, (), write, ANY_OVERLAP)
    nothing = np.zeros(write.nbytes, U8)
    write.write(nothing, nothing)
    core.pipes.barrier(V)


def clobber_reserved(core: Core, nbytes: int) -> None:
    """What Select does first on the 910B, to pass its scalar or its mask's address."""
    if core.ub_used > RESERVED_ON_910B:
        buffer = core.ub.nearest(RESERVED_ON_910B)
        core.run.note("a buffer reaches the last 8 KiB of the Unified Buffer, which a call uses")
        clobber(core, Region(buffer, RESERVED_ON_910B, min(RESERVED_ON_910B + nbytes, buffer.end)))
    core.pipes.barrier(V)
