"""What calls do in place of moving data, in a launch on addresses alone.

What is loaded from a blank tensor counts as undefined. So it is followed as undefined data always
is, and a kernel that lets it decide an address or a branch is stopped there.
"""

from collections.abc import Sequence

from kernels_py.core.regions import Region
from kernels_py.core.run import Run


def load(run: Run, read: Region, write: Region) -> None:
    assert run.pace is not None
    run.pace.read += read.nbytes
    write.undefine()


def store(run: Run, write: Region) -> None:
    assert run.pace is not None
    run.pace.written += write.nbytes


def is_passed_on(run: Run, reads: Sequence[Region], write: Region) -> bool:
    """If all of one source is undefined, so is the result, and nothing need be computed."""
    assert run.pace is not None
    for read in reads:
        if read.buffer.storage.validity.none_defined(read.buffer.start, read.start, read.end):
            write.undefine()
            run.pace.latest_work = 0
            return True
    return False
