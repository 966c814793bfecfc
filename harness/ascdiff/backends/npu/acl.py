"""The part of ACL, CANN's runtime library, that a launch needs."""

import ctypes
from ctypes import c_char_p, c_int, c_int32, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

DRIVER_LIBRARY = "libascend_hal.so"

HOST_TO_DEVICE = 1
DEVICE_TO_HOST = 2
HUGE_PAGES_FIRST = 0
VECTOR_CORE_COUNT = 1

# Without a prototype, ctypes cuts every pointer and size to 32 bits.
PROTOTYPES: dict[str, tuple[Any, list[Any]]] = {
    "aclInit": (c_int, [c_char_p]),
    "aclFinalize": (c_int, []),
    "aclGetRecentErrMsg": (c_char_p, []),
    "aclGetDeviceCapability": (c_int, [c_uint32, c_int, c_void_p]),
    "aclrtGetDeviceCount": (c_int, [c_void_p]),
    "aclrtGetSocName": (c_char_p, []),
    "aclrtSetDevice": (c_int, [c_int32]),
    "aclrtResetDevice": (c_int, [c_int32]),
    "aclrtCreateStream": (c_int, [c_void_p]),
    "aclrtDestroyStream": (c_int, [c_void_p]),
    "aclrtMalloc": (c_int, [c_void_p, c_size_t, c_int]),
    "aclrtFree": (c_int, [c_void_p]),
    "aclrtMemcpy": (c_int, [c_void_p, c_size_t, c_void_p, c_size_t, c_int]),
    "aclrtSynchronizeStreamWithTimeout": (c_int, [c_void_p, c_int32]),
    "aclrtSetOpExecuteTimeOut": (c_int, [c_uint32]),
}

DEVICE_EXCEPTIONS = frozenset({507015, 507016, 507035, 507036, 507057})
TIMEOUTS = frozenset({107019, 107020, 507014, 507034, 507046})
OUT_OF_MEMORY = frozenset({200000, 207001, 207018})
STUB_LIBRARY = 100039
NO_DEVICE = frozenset({107001, 207004, 507008, 507033})


class AclError(Exception):
    def __init__(self, call: str, code: int, text: str) -> None:
        super().__init__(call, code, text)
        self.call, self.code, self.text = call, code, text

    def __str__(self) -> str:
        return f"{self.call} returned {self.code}" + (f": {self.text}" if self.text else "")


class Acl:
    """ACL keeps its device and its last message for each thread, so use one thread only."""

    def __init__(self, path: Path) -> None:
        # Kernel libraries must share this copy of the runtime.
        self.library = ctypes.CDLL(str(path), ctypes.RTLD_GLOBAL)
        for name, (returns, parameters) in PROTOTYPES.items():
            function = getattr(self.library, name)
            function.restype, function.argtypes = returns, parameters

    def call(self, name: str, *arguments: object) -> None:
        if code := getattr(self.library, name)(*arguments):
            raise AclError(name, code, " ".join(self.text("aclGetRecentErrMsg").split()))

    def text(self, name: str) -> str:
        return (getattr(self.library, name)() or b"").decode(errors="replace")
