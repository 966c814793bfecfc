from contextlib import closing
from pathlib import Path

import pytest

from ascdiff.backends.base import Options
from ascdiff.backends.source.backend import SourceBackend
from support.compiled import COMPILERS, job_for, line_marked, use_compiler
from support.fuzzing import require_compiler

BRANCHES = Path(__file__).parent / "kernels/branches.cpp"


def run_each(backend, job, values):
    for value in values:
        job.launch.tiling["n"] = value
        yield backend.run(job, [], False)


@pytest.mark.parametrize("compiler", COMPILERS)
def test_lines_and_branches_never_reached_are_named(compiler, monkeypatch):
    use_compiler(compiler, monkeypatch)
    job = job_for(BRANCHES, [0], tiling={})
    with closing(SourceBackend(Options(coverage=True))) as backend:
        list(run_each(backend, job, [5]))
        [earlier] = backend.coverage(job.kernel)
        list(run_each(backend, job, [-1, 50]))
        [coverage] = backend.coverage(job.kernel)

    def taken(mark):
        line = line_marked(BRANCHES, mark)
        return [each in coverage.branches_hit for each in coverage.branches if each[0] == line]

    assert coverage.file == str(BRANCHES)
    assert earlier.lines_hit < coverage.lines_hit
    marks = ["never compiled", "never run"]
    assert coverage.never_reached[:2] == [line_marked(BRANCHES, mark) for mark in marks]
    assert line_marked(BRANCHES, "past a fault") in coverage.never_reached
    assert sorted(taken("one way")) == [False, True]
    assert taken("both ways") == [True, True]


def test_cases_that_take_other_paths_reach_other_blocks():
    require_compiler()
    job = job_for(BRANCHES, [0], tiling={})
    results = run_each(SourceBackend(Options()), job, [0, -1, -2])
    zero, negative, also_negative = (set(result.reached) for result in results)
    assert negative == also_negative
    assert negative - zero
