"""Compiling a unit with CANN's `bisheng` into a library that launches it."""

import functools
import hashlib
import shlex
import subprocess
from pathlib import Path

from filelock import FileLock

from ascdiff.errors import CompileError, Unavailable
from ascdiff.npu.toolkit import TARGETS, Toolkit
from ascdiff.npu.unit import Unit
from ascdiff.spec import Kernel

COMPILE_SECONDS = 1200
MISSING_HOST_HEADERS = ("'cstdint' file not found", "'type_traits' file not found")


def build_obstacle(kernel: Kernel, sources: Path | None) -> str | None:
    raise NotImplementedError


def command(toolkit: Toolkit, unit: Unit) -> list[str]:
    """All but the files. CANN 8.5 reads the source itself too, and knows -I but not -isystem."""
    return [
        str(toolkit.compiler),
        *("-xasc", f"--npu-arch={TARGETS[unit.chip.name].architecture}"),
        *("-std=c++17", "-O2", "-fPIC", "-shared", "-DASCENDC_DUMP=0"),
        *([] if unit.auto_sync else ["--cce-auto-sync=off"]),
        *(f"-I{folder}" for folder in (*unit.include, toolkit.home / "include")),
    ]


@functools.cache
def build(toolkit: Toolkit, unit: Unit) -> Path:
    """The library, from the cache unless a file, a setting or the toolkit has changed."""
    if obstacle := toolkit.obstacle(unit.chip):
        raise Unavailable(obstacle)
    start = command(toolkit, unit)
    facts = [start, toolkit.version, toolkit.compiler.stat().st_mtime_ns]
    facts += [unit.source_hash, unit.text("kernel")]
    # The runtime knows a kernel by its name, and one worker loads many.
    name = f"ascdiff_{hashlib.sha256(repr(facts).encode()).hexdigest()[:20]}"
    folder = cache_folder() / "cann" / name
    library = folder / f"lib{name}.so"
    if library.exists():
        return library
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not library.exists():
            source, draft = folder / "kernel.cpp", folder / "draft.so"
            source.write_text(unit.text(name), encoding="utf-8")
            # The compiler adds the runtime's libraries itself, under their release's names.
            files = [str(source), f"-L{toolkit.home / 'lib64'}", "-o", str(draft)]
            _compile(toolkit, unit, [*start, *files], folder)
            draft.replace(library)
    return library


def _compile(toolkit: Toolkit, unit: Unit, arguments: list[str], folder: Path) -> None:
    try:
        done = subprocess.run(
            arguments,
            cwd=folder,
            env=toolkit.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            timeout=COMPILE_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unavailable(f"CANN's compiler does not run: {error}") from None
    if done.returncode == 0:
        return
    output = f"{done.stdout.strip()}\nThe command was: {shlex.join(arguments)}"
    if any(symptom in output for symptom in MISSING_HOST_HEADERS):
        raise Unavailable(f"bisheng needs the host's libstdc++ headers; install g++\n{output}")
    # A signal, or the loader's own status for a library that the compiler needs.
    if done.returncode < 0 or done.returncode == 127:
        raise Unavailable(f"CANN's compiler does not run:\n{output}")
    raise CompileError(f"{unit.source.name} does not compile for the {unit.chip.name}:\n{output}")
