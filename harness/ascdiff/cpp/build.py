"""Compiling a program into a library for the host."""

import json
import os
import tempfile
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from ascdiff.common.errors import CompileError, Unsupported
from ascdiff.cpp import dwarf, struct_layouts
from ascdiff.cpp.cache import cached
from ascdiff.cpp.compiler import RUNTIME, Compiler, ToolFailed
from ascdiff.cpp.compiling import LIBRARY, compile_into
from ascdiff.cpp.program import Program, preprocess
from ascdiff.cpp.runtime_library import runtime_library
from ascdiff.cpp.tiling import Packer
from ascdiff.cpp.tiling_excerpt import excerpt

_STRUCTS = "tiling.json"


@dataclass(frozen=True)
class Build:
    program: Program
    text: str
    """The preprocessed source. Its hash names the build, so any edit causes a rebuild."""
    library: Path
    packer: Packer

    @property
    def number(self) -> int:
        return zlib.crc32(self.library.parent.name.encode()) >> 4


def build(program: Program, compiler: Compiler) -> Build:
    """Raises `CompileError` or `Unsupported`."""
    name = program.recipe.kernel.name
    runtime_library(compiler)  # Before any lock is held.
    text = preprocess(program, compiler, RUNTIME / "launcher.cpp")

    def fill(folder: Path) -> None:
        compile_into(folder, name, text, compiler)
        structs = struct_layouts.tiling_structs(folder / LIBRARY)
        (folder / _STRUCTS).write_text(json.dumps(structs))

    options = [*compiler.kernel_options(counts_lines=False), *compiler.link_options]
    # A change to the code that reads the structs must not find an older entry.
    readers = [Path(str(module.__file__)).read_bytes() for module in (dwarf, struct_layouts)]
    folder = cached([text, compiler.identity, *options, *readers], fill)
    packer = Packer(name, json.loads((folder / _STRUCTS).read_text()))
    return Build(program, text, folder / LIBRARY, packer)


def packer_of(program: Program, compiler: Compiler) -> Packer:
    """For a back end that needs only the tiling's layout from the host's compiler."""
    try:
        return build(program, compiler).packer
    except (CompileError, Unsupported) as failure:
        cause = failure
    with tempfile.TemporaryDirectory() as scratch:
        source, structs = Path(scratch, "structs.cpp"), Path(scratch, "structs.so")
        source.write_bytes(os.fsencode(excerpt(preprocess(program, compiler))))
        text = preprocess(replace(program, source=source, prelude=""), compiler)
        try:
            options = [*compiler.language, *compiler.debug_options, "-shared", "-fPIC"]
            compiler.run(*options, "-x", "c++-cpp-output", "-", "-o", structs, text=text)
        except ToolFailed:
            raise cause from None
        return Packer(program.recipe.kernel.name, struct_layouts.tiling_structs(structs))
