"""`uninitialised`: undefined data reaches a scalar read or an address.

Validity travels with the bytes, so moving undefined data about is no fault. The harness looks for
it in the outputs.
"""

from kernels_py.core.aicore import Core
from kernels_py.core.blame import undefined_origin
from kernels_py.core.dtypes import Array
from kernels_py.core.faults import Fault, Related
from kernels_py.core.global_memory import GlobalBuffer
from kernels_py.core.regions import Region


def report_use(core: Core, region: Region, defined: Array, use: str) -> None:
    """Report that the bytes of `region` that `defined` leaves out are put to `use`."""
    buffer = region.buffer
    address = region.address_of(int(defined.argmin()))
    offset = address - buffer.start
    fault = Fault(
        "uninitialised",
        f"{use} is undefined data, from byte {offset} of {buffer.name}",
        buffer=buffer.name,
        offset=offset,
    )
    if core.run.report(fault):
        owner = None if isinstance(buffer, GlobalBuffer) else core.index
        if origin := undefined_origin(core.run, buffer, address, owner):
            fault.related += origin.related


def in_register(core: Core, tainted_at: int | None, use: str) -> Fault:
    fault = Fault("uninitialised", f"{use} is undefined data", pipe="V")
    if tainted_at is not None and (call := core.run.call_at(tainted_at)):
        fault.related.append(Related("it entered the registers here", call))
    return fault
