"""A gather by scalar accesses against numpy, and by SIMT threads against Oclgrind."""

import re
import resource
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import ascdiff
from ascdiff.backends.base import Backend
from ascdiff.case.job import Job, prepare
from benchmarks.speed.casts import CORES, ELEMENTS, checked_run
from benchmarks.speed.timing import Row, in_turn, milliseconds, ratio
from kernels_py.core.dtypes import F32, I32, Array

IN_UNIFIED_BUFFER, ON_GLOBAL_TENSORS, BY_POINTERS, BY_THREADS = range(4)
_TILE, _GROUP = 8192, 1024
_OCLGRIND = "oclgrind-kernel"
_OPENCL = """
kernel void gather(global const float* x, global const int* at, global float* y)
{
    size_t i = get_global_id(0);
    y[i] = x[at[i]];
}
kernel void idle(global const float* x, global const int* at, global float* y) {}
"""


def operands(count: int, way: int) -> tuple[Array, Array]:
    """Values, which are whole so that Oclgrind prints them exactly, and random indices."""
    draw = np.random.default_rng(count)
    reach = _TILE if way == IN_UNIFIED_BUFFER else count
    at = np.arange(count) // reach * reach + draw.integers(reach, size=count)
    return draw.integers(100_000, size=count).astype(F32), at.astype(I32)


@ascdiff.kernel(source="gathers.cpp", chip="950", cases={})
def gather(data, count, way):
    x, at = operands(count, way)
    cores = min(CORES, count // _TILE)
    arguments = [x, at, ascdiff.Output(x[at]), count // cores, _TILE, way]
    return ascdiff.Launch(args=arguments, cores=cores)


def gather_job(count: int, way: int) -> Job:
    return prepare(gather, {"count": count, "way": way})


def against_indexing(backend: Backend, count: int = ELEMENTS) -> Iterator[Row]:
    for way, how, target in (
        (IN_UNIFIED_BUFFER, "GetValue and SetValue in the Unified Buffer", 120),
        (ON_GLOBAL_TENSORS, "GetValue and SetValue in global memory", 120),
        (BY_POINTERS, "raw pointers", None),
    ):
        x, at = operands(count, way)
        run = partial(checked_run, backend, gather_job(count, way))
        ours, theirs = in_turn(run, partial(x.__getitem__, at), rounds=7)
        work, detail = f"a gather of {count:,} floats by {how}", milliseconds(ours, theirs)
        yield Row(work, backend.name, "x[i]", ratio(ours, theirs), target, detail=detail)


def against_oclgrind(backend: Backend, count: int = ELEMENTS) -> Iterator[Row]:
    """Oclgrind runs once, since it takes long. Our launch is timed before and after it."""
    work = f"a gather of {count:,} floats by SIMT threads"
    if not shutil.which(_OCLGRIND):
        print(f"Not measured: {work}: skipped, since {_OCLGRIND} is not installed")
        return
    x, at = operands(count, BY_THREADS)
    run = partial(checked_run, backend, gather_job(count, BY_THREADS))
    [before] = in_turn(run, rounds=3)
    start_up, _ = _oclgrind("idle", 1, x, at)
    whole, output = _oclgrind("gather", count, x, at)
    [after] = in_turn(run, rounds=3)
    if not np.array_equal(output, x[at]):
        raise AssertionError("Oclgrind's gather differs from numpy's")
    ours, theirs = before + after, whole - start_up
    detail = (
        f"{milliseconds(ours, [theirs])}, without the {start_up:.2f} s that it takes to build, "
        "read and print the same buffers for one idle thread"
    )
    speed_up = theirs / statistics.median(ours)
    yield Row(work, backend.name, "Oclgrind", speed_up, 50, faster=True, detail=detail)


def _oclgrind(entry: str, threads: int, x: Array, at: Array) -> tuple[float, Array]:
    """Its processor time, and the output."""
    lines = ["gather.cl", entry, f"{threads} 1 1", f"{min(threads, _GROUP)} 1 1"]
    for array in (x, at):
        lines += [f"<size={array.nbytes}>", " ".join(map(str, array.astype(I32).tolist()))]
    lines.append(f"<size={x.nbytes} fill=0 dump>")
    command = [_OCLGRIND, "--data-races", "--uninitialized", "--num-threads", "1", "gather.sim"]
    with TemporaryDirectory() as folder:
        Path(folder, "gather.cl").write_text(_OPENCL)
        Path(folder, "gather.sim").write_text("\n".join(lines) + "\n")
        started = _children_time()
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        taken = _children_time() - started
    if done.returncode or done.stderr:
        raise AssertionError(f"Oclgrind fails: {done.stderr[:1000]}")
    return taken, np.array(re.findall(r"y\[\d+\] = (\S+)", done.stdout), F32)


def _children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
