"""What must hold for each of the built-in kernels."""

import json
from pathlib import Path
from random import Random

import coverage
import pytest

from ascdiff import builtin, fixtures
from ascdiff.backends.base import Options
from ascdiff.campaign.alarm import Alarm
from ascdiff.campaign.triage import Triage
from ascdiff.case.job import prepare, validate
from ascdiff.findings.grouping import across_backends
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import Runner
from kernels_py import kernels as ports
from support.builtin_kernels import EMULATOR, drawer, drawn, jobs
from support.fuzzing import require_compiler

AUTOFUSE, ATVC = "autofuse-broadcast", "atvc-broadcast"
PORTS = Path(ports.__file__).parent
HOST_SIDE = ["generator.py", "tiling.py", "buffer.py", "shapes.py"]
TOO_SLOW = {"chunk-index-wraps"}
"""It takes a million calls, so only the replay of the whole folder of fixtures runs it."""
# Its fixture is as 0.2.0 stored it, with the line of the copy that passes the wrong value on.
BLAMED_BEFORE_ITS_COPY = {"stride-ignored-64-bit": 406}
SEEN_OUTSIDE_THE_ORIGINAL = {
    "zero-loop-unit": "broadcast_to_base.h",
    "rows-wrap-at-16-bits": "entry.cpp",
}
each_kernel = pytest.mark.parametrize("name", builtin.NAMES)


def sample(name, count):
    if name not in (AUTOFUSE, ATVC):
        count //= 2  # A whole tensor takes longer than a tile.
    return jobs(name, [each.case for each in drawn(name, 400, wide=True)[:count]])


def quick_to_trace(name):
    """Tracing is slow, so past the first few these are only cases that cost next to nothing."""
    if name not in (AUTOFUSE, ATVC):
        return [job for job in sample(name, 400) if job.layout.nbytes < 6000]
    drawn_jobs = jobs(name, [each.case for each in drawn(name, 1200, wide=True)])
    modest = [job for job in drawn_jobs[:200] if max(job.fields["dst"][:-1]) < 20]
    return modest + [job for job in drawn_jobs[200:] if job.layout.nbytes < 8192]


def recorded(repository, name):
    loaded = map(fixtures.load, (repository / "fixtures").glob(f"{name}-*.json"))
    return {fixture.seen.defect: fixture for fixture in loaded}


@each_kernel
def test_a_case_fails_exactly_when_it_meets_a_known_defects_condition(name):
    kernel = load_kernel(name)
    with Runner(EMULATOR, [kernel]) as runner:
        for job in sample(name, 300):
            findings = runner.run(job).findings
            met = [defect for defect in kernel.known if defect.when(job.fields)]
            assert all(finding.known for finding in findings), job.case
            assert bool(findings) == bool(met), job.case
            assert job.reach == "wide" or all(defect.reachable for defect in met), job.case


@each_kernel
def test_generated_cases_reach_every_branch_of_the_port(name, tmp_path):
    files = [*(PORTS / name.replace("-", "_")).glob("*.py")]
    files += [PORTS / "staged_tile.py"] * (name in (AUTOFUSE, ATVC))
    files = [file for file in files if "def " in file.read_text(encoding="utf-8")]
    include = [str(file) for file in files if file.name not in HOST_SIDE]
    measurement = coverage.Coverage(None, branch=True, include=include, config_file=False)
    modest = quick_to_trace(name)
    with Runner(EMULATOR, [load_kernel(name)]) as runner, measurement.collect():
        for job in modest:
            runner.run(job)
    measurement.json_report(outfile=str(tmp_path / "coverage.json"))
    report = json.loads((tmp_path / "coverage.json").read_text())["files"]
    unreached = {
        function: (part["missing_lines"], part["missing_branches"])
        for file in report.values()
        for function, part in file["functions"].items()
        # The unnamed part is the module's own, which ran on import.
        if function and (part["missing_lines"] or part["missing_branches"])
    }
    assert len(report) == len(include)
    assert unreached == {}


@each_kernel
def test_port_and_original_issue_the_same_calls(name, originals):
    require_compiler()
    options = Options(backends=("emulator", "source"), sources=originals)
    with Runner(options, [load_kernel(name)]) as runner:
        compared = sample(name, 120)
        findings = [each for job in compared for each in runner.run(job).findings]
        assert [finding.message for finding in findings if not finding.known] == []
        assert runner.summary.kernels[name].compared == len(compared)


@each_kernel
def test_each_known_defect_has_a_fixture_that_fails_on_the_port(name, repository):
    kernel, by_defect = load_kernel(name), recorded(repository, name)
    assert by_defect.keys() == {defect.name for defect in kernel.known}
    for defect in (each for each in kernel.known if each.name not in TOO_SLOW):
        replay = fixtures.replay(by_defect[defect.name], [], EMULATOR)
        assert replay.verdict is fixtures.Verdict.STILL_FAILS, replay.describe()
        seen = {(finding.defect, finding.reach == "real") for finding in replay.findings}
        assert seen == {(defect.name, defect.reachable)}


@each_kernel
def test_each_known_defect_shows_at_its_line_of_the_original(name, repository, originals):
    require_compiler()
    kernel = load_kernel(name)
    with Runner(Options(backends=("source",), sources=originals), [kernel]) as runner:
        for defect, fixture in recorded(repository, name).items():
            if defect in TOO_SLOW:
                continue
            (finding,) = across_backends(runner.run(prepare(kernel, fixture.case)).findings)
            if defect in SEEN_OUTSIDE_THE_ORIGINAL:
                assert Path(finding.file).name == SEEN_OUTSIDE_THE_ORIGINAL[defect]
            else:
                assert Path(finding.file).samefile(originals / kernel.originals[0].path)
            line = BLAMED_BEFORE_ITS_COPY.get(defect, fixture.seen.line)
            assert (finding.defect, finding.line) == (defect, line)


@pytest.mark.parametrize(
    ("name", "defect", "minimum"),
    [
        (
            AUTOFUSE,
            "source-restarts-after-255-rows",
            {"src": [256, 1, 1, 1], "dst": [256, 1, 1, 16]},
        ),
        (AUTOFUSE, "stride-ignored-8-bit", {"src": [2, 1], "dst": [2, 32]}),
        (AUTOFUSE, "stride-ignored-64-bit", {"src": [2, 1], "dst": [2, 4]}),
        (ATVC, "brcb-repeats-overflow", {"src": [2048, 1], "dst": [2048, 8]}),
        ("foreach-cast", "empty-tail-on-50-cores", {"dtype": "float32", "sizes": [400, 0]}),
        ("foreach-cast", "fifty-empty-tensors", {"sizes": [0] * 50}),
        ("foreach-cast", "ragged-chunk", {"sizes": [4], "cores": 1}),
        ("concat", "rows-wrap-at-16-bits", {"rows": 65_536, "cols": [1]}),
    ],
)
def test_a_known_defect_shrinks_to_its_minimum(name, defect, minimum):
    kernel, found = load_kernel(name), []
    (known,) = (each for each in kernel.known if each.name == defect)
    wide = not known.reachable
    source, random = drawer(name, wide), Random(1)
    cases = (each for _ in range(50) for each in source.draw([()] * 200, random))
    start = next(each for each in cases if known.when(validate(kernel, each.case)[1]))
    with Runner(EMULATOR, [kernel], honour_known=False) as runner:
        triage = Triage(
            kernel,
            source,
            runner,
            Alarm(),
            lambda new, _: found.extend(new),
            shrink_known=True,
        )
        triage.observe(runner.run(prepare(kernel, start.case)).findings, start)
    smallest = [finding.case for finding in found if finding.defect == defect][-1]
    assert {field: smallest[field] for field in minimum} == minimum


def test_an_endless_loop_on_both_back_ends_is_no_divergence(originals):
    require_compiler()
    kernel = load_kernel("foreach-cast")
    case = {"dtype": "float16", "out_dtype": "float32", "sizes": [0] * 100, "ub_bytes": 3088}
    with Runner(Options(backends=("emulator", "source"), sources=originals), [kernel]) as runner:
        checks = [finding.check for finding in runner.run(prepare(kernel, case)).findings]
    assert checks.count("hang") == 2
    assert "divergence" not in checks
