"""The structs that runtime/host.cpp shares with Python."""

import ctypes


class HostFrames(ctypes.Structure):
    _fields_ = (("count", ctypes.c_int64), ("offsets", ctypes.c_uint64 * 32))

    def listed(self) -> tuple[int, ...]:
        return tuple(self.offsets[: self.count])


class Crash(ctypes.Structure):
    _fields_ = (("message", ctypes.c_char * 256), ("frames", HostFrames))


Answer = ctypes.CFUNCTYPE(
    ctypes.c_int64,
    ctypes.c_char_p,
    ctypes.POINTER(ctypes.c_uint64),
    ctypes.c_int64,
    ctypes.POINTER(HostFrames),
)


class Host(ctypes.Structure):
    _fields_ = (
        ("answer", Answer),
        ("device", ctypes.c_uint64 * 2),
        ("pinned", ctypes.c_uint64 * 2),
        ("allowed", ctypes.c_void_p),
        ("crash", ctypes.POINTER(Crash)),
    )
