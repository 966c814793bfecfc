"""Running a few lines of C++ on the `source` back end."""

import shutil
from contextlib import closing

import numpy as np
import pytest

import ascdiff
from ascdiff.backends.base import Options
from ascdiff.backends.source.backend import SourceBackend
from ascdiff.case.job import prepare
from support.fuzzing import require_compiler

COMPILERS = ["g++", "g++-11", "clang++"]
ENTRY = 'extern "C" __global__ __aicore__ void entry(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)'


def use_compiler(name, monkeypatch):
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    monkeypatch.setenv("CXX", name)


def write_entry(path, body, before=""):
    """A kernel with one output, which `body` may write as the int64 array `out`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f'#include "kernel_operator.h"\nusing namespace AscendC;\n{before}\n{ENTRY}\n{{\n'
        f"    auto* out = reinterpret_cast<__gm__ int64_t*>(y);\n{body}\n}}\n"
    )
    return path


def job_for(source, expect, *, inputs=(), entry="entry", chip="910b", include=(), **launch):
    """A list of numbers to `expect` is one int64 output; a dict is passed as it is."""
    if isinstance(expect, list):
        expect = [np.array(expect, np.int64)]

    @ascdiff.kernel(
        name="subject", source=source, entry=entry, chip=chip, include=include, cases={}
    )
    def spec(data):
        return ascdiff.Launch(inputs=inputs, expect=expect, **launch)

    return prepare(spec, {})


def run_source(source, expect, *, record=False, **settings):
    require_compiler()
    with closing(SourceBackend(Options())) as backend:
        return backend.run(job_for(source, expect, **settings), [], record)


def assert_gives(source, expect, **settings):
    assert [finding.message for finding in run_source(source, expect, **settings).findings] == []


def line_marked(path, mark):
    lines = path.read_bytes().splitlines()
    [number] = [n for n, line in enumerate(lines, 1) if line.endswith(f"// {mark}".encode())]
    return number
