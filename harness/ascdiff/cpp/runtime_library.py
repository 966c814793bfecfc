"""Compiling the runtime, which every kernel's library is linked against."""

import os
import zlib
from functools import cache
from pathlib import Path

from ascdiff.common.errors import Unavailable
from ascdiff.cpp.cache import cached
from ascdiff.cpp.compiler import HEADERS, RUNTIME, Compiler, ToolFailed

_IN_KERNELS = ("launcher", "program")
"""These are compiled with a kernel."""


@cache
def runtime_library(compiler: Compiler) -> Path:
    sources = [each for each in sorted(RUNTIME.glob("*.cpp")) if each.stem not in _IN_KERNELS]
    options = [*compiler.language, "-O2", "-fPIC", "-shared", "-fvisibility=hidden"]
    options += ["-fasynchronous-unwind-tables", "-fno-semantic-interposition", f"-I{HEADERS}"]
    parts = [*sources, *sorted(RUNTIME.glob("*.h"))]
    shared = ("records.h", "forward.h", "simt/runtime.h", "simt/float_functions.h")
    parts += [HEADERS / "ascdiff" / name for name in shared]
    whole = "".join(f"#include <{source.name}>\n" for source in sources)

    def fill(folder: Path) -> None:
        # By this name, a kernel's library finds the runtime that is already loaded.
        named = f"-Wl,-soname,libascdiff-{zlib.crc32(os.fsencode(compiler.identity)):x}.so"
        try:
            compiler.run(
                *options, named, f"-I{RUNTIME}", "-x", "c++", "-", "-o", folder / "runtime.so",
                text=whole,
            )  # fmt: skip
        except ToolFailed as failure:
            raise Unavailable(f"{compiler} cannot build ascdiff's runtime:\n{failure}") from None

    identity: list[str | bytes] = [
        compiler.identity,
        *options,
        *(part.read_bytes() for part in parts),
    ]
    return cached(identity, fill) / "runtime.so"
