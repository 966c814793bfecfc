"""The process that holds a device. After any failure it reports and exits: ACL cannot recover.

Usage: python -m ascdiff.backends.npu.worker ACL_LIBRARY SOCKET_FD
"""

import contextlib
import ctypes
import functools
import os
import struct
import sys
import traceback
from collections.abc import Callable
from ctypes import byref, c_int64, c_uint32, c_void_p
from multiprocessing.connection import Connection
from pathlib import Path

from ascdiff.backends.npu import acl
from ascdiff.backends.npu.messages import ALIGNMENT, DeviceSettings, Identity, Request

ADDRESS = struct.Struct("<Q")


class Runtime:
    def __init__(self, library: acl.Acl, settings: DeviceSettings) -> None:
        self.acl, self.settings = library, settings
        self.stream = c_void_p()
        library.call("aclrtSetDevice", settings.device_index)
        library.call("aclrtCreateStream", byref(self.stream))
        # By default a hung kernel holds the card for 18 minutes. Some runtimes refuse this call.
        with contextlib.suppress(acl.AclError):
            library.call("aclrtSetOpExecuteTimeOut", settings.seconds)

    def identify(self) -> Identity:
        cores = c_int64()
        with contextlib.suppress(acl.AclError):
            self.acl.call(
                "aclGetDeviceCapability",
                self.settings.device_index,
                acl.VECTOR_CORE_COUNT,
                byref(cores),
            )
        return Identity(self.acl.text("aclrtGetSocName"), cores.value)

    def launch(self, request: Request) -> bytes:
        size, block = len(request.image), c_void_p()
        self.acl.call("aclrtMalloc", byref(block), size + ALIGNMENT, acl.HUGE_PAGES_FIRST)
        base = -(-(block.value or 0) // ALIGNMENT) * ALIGNMENT
        image = ctypes.create_string_buffer(request.image, size)
        shift_pointers(image, request.pointers, base)
        self.acl.call("aclrtMemcpy", base, size, image, size, acl.HOST_TO_DEVICE)

        addresses = [None if offset is None else base + offset for offset in request.arguments]
        launcher(request.library)(
            request.cores, self.stream, (c_void_p * len(addresses))(*addresses)
        )
        # The launch returns nothing. It prints any error, which the parent reads from the log.
        ctypes.CDLL(None).fflush(None)
        # Wait 1.5 times the device's own limit, because only that limit also stops the kernel.
        self.acl.call(
            "aclrtSynchronizeStreamWithTimeout", self.stream, self.settings.seconds * 1500
        )

        self.acl.call("aclrtMemcpy", image, size, base, size, acl.DEVICE_TO_HOST)
        self.acl.call("aclrtFree", block)
        shift_pointers(image, request.pointers, -base)
        return image.raw

    def close(self) -> None:
        self.acl.call("aclrtDestroyStream", self.stream)
        self.acl.call("aclrtResetDevice", self.settings.device_index)


@functools.cache
def launcher(library: Path) -> Callable[..., None]:
    function = ctypes.CDLL(str(library)).ascdiff_launch
    function.restype, function.argtypes = None, [c_uint32, c_void_p, c_void_p]
    return function


def shift_pointers(image: ctypes.Array[ctypes.c_char], places: tuple[int, ...], by: int) -> None:
    for place in places:
        (pointer,) = ADDRESS.unpack_from(image, place)
        ADDRESS.pack_into(image, place, (pointer + by) % 2**64)


def serve(path: Path, parent: Connection) -> None:
    library, count = acl.Acl(path), c_uint32()
    try:
        library.call("aclInit", None)
        library.call("aclrtGetDeviceCount", byref(count))
    except acl.AclError:
        # ACL's status does not say whether the driver is missing. The loader's error does.
        ctypes.CDLL(acl.DRIVER_LIBRARY)
        raise
    parent.send(count.value)
    runtime = Runtime(library, parent.recv())
    parent.send(runtime.identify())
    while request := parent.recv():
        parent.send(runtime.launch(request))
    runtime.close()
    library.call("aclFinalize")


def main() -> None:
    parent = Connection(int(sys.argv[2]))
    try:
        serve(Path(sys.argv[1]), parent)
    except (acl.AclError, OSError, AttributeError) as error:  # The loader raises the last two.
        parent.send(error)
    except Exception:
        traceback.print_exc()
    finally:
        # Skip the destructors: they wait for a hung kernel, and the simulator's can crash.
        # The device is freed when the process exits.
        os._exit(0)


if __name__ == "__main__":
    main()
