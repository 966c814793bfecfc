"""`alignment`: an address or a length breaks its call's rule."""

from kernels_py.core.faults import Fault
from kernels_py.core.memory import Buffer


def misaligned(buffer: Buffer, address: int, multiple: int) -> Fault:
    offset = address - buffer.start
    return Fault(
        "alignment",
        f"the address is byte {offset} of {buffer.name}, and must be a multiple of {multiple}",
        buffer=buffer.name,
        offset=offset,
    )


def ragged(what: str, nbytes: int, multiple: int, consequence: str = "") -> Fault:
    return Fault(
        "alignment", f"{what} is {nbytes} bytes, and must be a multiple of {multiple}{consequence}"
    )
