"""A failure that is explained from excerpts reads as it does when every call is recorded."""

import re
from contextlib import closing
from functools import cache
from itertools import product
from random import Random
from unittest.mock import Mock

import pytest

import ascdiff
from ascdiff.backends import emulated, excerpts
from ascdiff.backends.base import Options
from ascdiff.backends.port import PortBackend
from ascdiff.backends.source.backend import SourceBackend
from ascdiff.case.job import prepare
from ascdiff.run.lookup import load_kernel
from kernels_py.checks import recorder
from kernels_py.core import excerpt
from support.fuzzing import require_compiler
from support.huge_specs import SPEC

TILE, MISTAKES = 128, range(1, 15)
VECTOR, REGISTERS, SCALARS, LIBRARY = range(4)
FACTOR, OVERRUN, NO_FLAG_EVER = 1, 5, 7


def long_launch(data, tiles: int, at: int, mistake: int, style: int, cores: int):
    x, bias = (data.tensor(shape, "float32", low=1, high=9) for shape in ((tiles, TILE), TILE))
    return ascdiff.Launch(
        inputs=[x, bias],
        expect=[2 * x + bias],
        tiling={"tiles": tiles, "at": at, "mistake": mistake, "style": style},
        cores=cores,
        workspace=32 * (tiles + 1),
    )


def job_of(case):
    return prepare(_kernel(), case)


@cache
def _kernel():
    """pytest would fuzz one that is declared at the top."""
    return ascdiff.kernel(source="long_launch.cpp", chip="950", cases={})(long_launch)


@pytest.fixture(scope="module")
def backend():
    require_compiler()
    with closing(SourceBackend(Options())) as backend:
        yield backend


@pytest.fixture
def runs(monkeypatch):
    """Each launch that is made. Windows are narrow, so that a short launch is mostly gaps."""
    for name, steps in {"FIRST_STEPS": 8, "_BEFORE": 32, "_AFTER": 16, "_OF_A_TURN": 4}.items():
        monkeypatch.setattr(excerpts, name, steps)
    monkeypatch.setattr(recorder, "_GAP_STEPS", 24)
    monkeypatch.setattr(excerpt, "_END_OF_A_GAP", 32)
    made, launch_once = [], emulated.launch_once

    def keeping(*arguments):
        run, buffers = launch_once(*arguments)
        made.append(run)
        return run, buffers

    monkeypatch.setattr(emulated, "launch_once", keeping)
    return made


def as_text(result):
    """Registers are numbered as they are recorded."""
    return [re.sub(r"%(\d+|earlier)", "%", each.model_dump_json()) for each in result.findings]


def test_every_finding_is_the_same_as_with_a_full_recording(backend, runs):
    random, checks, from_excerpts, failing = Random(17), set(), 0, 0
    for mistake, style in random.sample([*product(MISTAKES, range(4))], 36):
        tiles = random.randint(8, 12) if style == SCALARS else random.randint(60, 90)
        at = random.choice((tiles - 1, random.randrange(tiles), random.randrange(tiles)))
        case = {"tiles": tiles, "at": at, "mistake": mistake, "style": style}
        job = job_of(case | {"cores": random.randint(1, 3)})
        explained = backend.run(job, [], False)
        from_excerpts += any(isinstance(call, excerpt.Gap) for call in runs[-1].calls)
        assert as_text(explained) == as_text(backend.run(job, [], True)), job.case
        checks |= {each.check for each in explained.findings}
        failing += bool(explained.findings)
        runs.clear()
    assert checks >= {
        "mismatch",
        "unwritten",
        "uninitialised",
        "bounds",
        "race",
        "core-race",
        "sync",
    }
    assert from_excerpts > 0.8 * failing


def test_a_short_launch_of_a_port_needs_one_excerpt(monkeypatch):
    launches = Mock(wraps=emulated.launch_once)
    monkeypatch.setattr(emulated, "launch_once", launches)
    job = prepare(load_kernel(SPEC), {"total": 48})
    job.launch.tiling["total"] = 2**20
    assert PortBackend(Options()).run(job, [], False).findings[0].check == "bounds"
    assert launches.call_count == 2


@pytest.mark.parametrize("mistake", [FACTOR, OVERRUN, NO_FLAG_EVER])
def test_little_is_recorded_of_a_long_launch(mistake, backend, runs):
    case = {"tiles": 400, "at": 399, "mistake": mistake, "style": VECTOR, "cores": 2}
    assert backend.run(job_of(case), [], False).findings
    assert len(runs) <= 3
    assert sum(not isinstance(call, excerpt.Gap) for call in runs[-1].calls) < runs[-1].step / 10
