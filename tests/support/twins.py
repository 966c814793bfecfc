"""Each check is tested on a kernel with one switch: faulty, or nearly the same and clean."""

import numpy as np

from kernels_py import ascendc as ac
from support.emulated import emulate

F32 = np.dtype("float32")
COUNT = 128


def twins(check, kernel, saying, **options):
    """The faulty kernel's one fault. `kernel(x, y, faulty)` gets 128 floats in and 128 out."""
    clean, broken = (launch(kernel, faulty, **options) for faulty in (False, True))
    assert [str(fault) for fault in clean.run.faults] == []
    assert broken.checks == [check]
    (fault,) = broken.run.faults
    assert saying in fault.message
    assert fault.site.file.endswith(".py") and "/tests/" in fault.site.file
    return fault


def launch(kernel, faulty, **options):
    x = np.arange(COUNT, dtype=F32)
    return emulate(lambda x, y: kernel(x, y, faulty), x, (COUNT, F32), **options)


def order(event):
    ac.SetFlag(event, 0)
    ac.WaitFlag(event, 0)
