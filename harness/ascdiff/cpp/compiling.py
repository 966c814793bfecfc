"""From preprocessed text to a library that the runtime can load."""

from pathlib import Path

from ascdiff.cpp.compiler import Compiler, ToolFailed
from ascdiff.cpp.diagnosis import compile_failure
from ascdiff.cpp.runtime_library import runtime_library

LIBRARY = "kernel.so"


def compile_into(
    folder: Path, kernel: str, text: str, compiler: Compiler, counts_lines: bool = False
) -> None:
    unlinked = folder / "kernel.o"
    options = compiler.kernel_options(counts_lines)
    try:
        _compile(compiler, [*options, "-o", str(unlinked)], text)
        compiler.run(
            unlinked,
            runtime_library(compiler),
            *compiler.link_options,
            *["--coverage"] * counts_lines,
            *("-o", folder / LIBRARY),
        )
    except ToolFailed as failure:
        raise compile_failure(kernel, str(failure), text) from None
    unlinked.unlink()


def _compile(compiler: Compiler, options: list[str], text: str) -> None:
    # The vendor's compiler is a clang, which accepts in C++17 some code that g++ accepts only in
    # C++20, such as a function template that is found by its arguments' namespace.
    failures = []
    for dialect in [[]] if compiler.is_clang else [[], ["-std=c++20", "-fno-char8_t"]]:
        try:
            # Run in the root folder, so that clang does not make file names relative.
            compiler.run(
                *options, *dialect, "-x", "c++-cpp-output", "-c", "-", text=text, cwd=Path("/")
            )
        except ToolFailed as failure:
            failures.append(failure)
        else:
            return
    raise min(failures, key=lambda failure: str(failure).count("error: "))
