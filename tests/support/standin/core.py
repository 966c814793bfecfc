"""The stand-in's "card": our emulator, run inside the worker over the memory that ACL allocated.

As on hardware, a broken rule goes unreported unless it stops the kernel. The file STANDIN_PLAN
lists the faults to inject, one for each launch.
"""

import ctypes
import json
import os
import signal
import time
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np

from ascdiff.backends.source.bridge import runtime_for
from ascdiff.cpp.compiler import find_compiler
from kernels_py.core.chips import CHIPS
from kernels_py.core.global_memory import GlobalBuffer, GlobalMemory

VECTOR_CORE_EXCEPTION, WAIT_EXPIRED = 507035, 507046


class Pending(ctypes.Structure):
    _fields_ = (
        ("code", ctypes.c_char_p),
        ("name", ctypes.c_char_p),
        ("cores", ctypes.c_uint32),
        ("count", ctypes.c_int),
        ("arguments", ctypes.c_uint64 * 64),
    )


class DeviceMemory(GlobalMemory):
    """One allocation, with no borders inside it. The bridge wants the tiling's end of it apart."""

    def __init__(self, data, base, tiling):
        self.base, self.size = base, len(data)
        self.borders = [base, tiling, base + self.size]
        self.buffers = []
        for name, (start, end) in zip(("memory", "tiling"), pairwise(self.borders), strict=True):
            buffer = GlobalBuffer(
                name, data[start - base : end - base].data, start, end - start - 32
            )
            buffer.storage.validity.define(0, 0, buffer.end)
            self.buffers.append(buffer)
        self.owners = [None, *self.buffers, None]


def next_fault(kind):
    path = Path(os.environ["STANDIN_PLAN"])
    plan = json.loads(path.read_text())
    if not plan[kind]:
        return None
    fault = plan[kind].pop(0)
    path.write_text(json.dumps(plan))
    return fault


def execute(launch, base, size):
    """Returns ACL's status and the cause."""
    code = json.loads(launch.code)
    data = np.ctypeslib.as_array((ctypes.c_uint8 * size).from_address(base))
    arguments = launch.arguments[: launch.count]
    match fault := next_fault(code["plan"]):
        case "silent":
            return 0, ""
        case "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        case "stuck":
            time.sleep(600)
        case int():
            return fault, "errorStr: injected by the stand-in"

    runtime = runtime_for(find_compiler())
    runtime.take_signals()
    library = runtime.load(Path(code["library"]), zlib.crc32(launch.name) >> 4)
    # The bridge reads a tiling quickly, and if there is one it lies last.
    tiling = max(arguments)
    device, chip = DeviceMemory(data, base, tiling), CHIPS[code["chip"]]
    workspace = 0 if code["workspace"] is None else arguments[code["workspace"]]
    run = runtime.launch(
        library, device, arguments, True, chip, launch.cores, workspace, tiling, code["auto_sync"]
    )
    if run.stopped:
        last = run.faults[-1]
        return WAIT_EXPIRED if last.check == "hang" else VECTOR_CORE_EXCEPTION, last.message
    # These two are for the operator convention, and hit its last output.
    if fault == "flipped":
        data[arguments[-3] - base] ^= 1
    if fault == "stray":
        data[arguments[-3] - base - 1] = 0
    return 0, ""


def run(pending, block, size, status, cause):
    code, text = execute(Pending.from_address(pending), block, size)
    ctypes.c_int.from_address(status).value = code
    (ctypes.c_char * 160).from_address(cause).value = text.encode()[:159]
