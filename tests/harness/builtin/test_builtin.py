"""What must hold for both kernels that broadcast one tile."""

import json
from pathlib import Path

import coverage
import pytest

from ascdiff import fixtures
from ascdiff.backends.base import Options
from ascdiff.campaign.alarm import Alarm
from ascdiff.campaign.triage import Triage
from ascdiff.job import prepare
from ascdiff.loading import load_kernel
from ascdiff.runner import Runner
from kernels_py import kernels as ports
from support.builtin_kernels import EMULATOR, drawer, drawn, jobs
from support.fuzzing import require_compiler

AUTOFUSE, ATVC = "autofuse-broadcast", "atvc-broadcast"
PORTS = Path(ports.__file__).parent
HOST_SIDE = ["generator.py", "tiling.py"]
both = pytest.mark.parametrize("name", [AUTOFUSE, ATVC])


def sample(name, count):
    return jobs(name, [each.case for each in drawn(name, 400, wide=True)[:count]])


def recorded(repository, name):
    loaded = map(fixtures.load, (repository / "fixtures").glob(f"{name}-*.json"))
    return {fixture.seen.defect: fixture for fixture in loaded}


@both
def test_a_case_fails_exactly_when_it_meets_a_known_defects_condition(name):
    kernel = load_kernel(name)
    with Runner(EMULATOR, [kernel]) as runner:
        for job in sample(name, 300):
            findings = runner.run(job).findings
            met = [defect for defect in kernel.known if defect.when(job.fields)]
            assert all(finding.known for finding in findings), job.case
            assert bool(findings) == bool(met), job.case
            assert job.reach == "wide" or all(defect.reachable for defect in met), job.case


@both
def test_generated_cases_reach_every_branch_of_the_port(name, tmp_path):
    files = [*(PORTS / name.replace("-", "_")).glob("*.py"), PORTS / "staged_tile.py"]
    include = [str(file) for file in files if file.name not in HOST_SIDE]
    measurement = coverage.Coverage(None, branch=True, include=include, config_file=False)
    # Tracing is slow, so past the first few it takes only the cases that cost next to nothing.
    drawn_jobs = jobs(name, [each.case for each in drawn(name, 1200, wide=True)])
    modest = [job for job in drawn_jobs[:200] if max(job.fields["dst"][:-1]) < 20]
    modest += [job for job in drawn_jobs[200:] if job.layout.nbytes < 2048]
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


@both
def test_port_and_original_issue_the_same_calls(name, originals):
    require_compiler()
    options = Options(backends=("emulator", "source"), sources=originals)
    with Runner(options, [load_kernel(name)]) as runner:
        findings = [each for job in sample(name, 120) for each in runner.run(job).findings]
        assert [finding.message for finding in findings if not finding.known] == []
        assert runner.summary.kernels[name].compared == 120


@both
def test_each_known_defect_has_a_fixture_that_fails_on_the_port(name, repository):
    kernel, by_defect = load_kernel(name), recorded(repository, name)
    assert by_defect.keys() == {defect.name for defect in kernel.known}
    for defect in kernel.known:
        replay = fixtures.replay(by_defect[defect.name], [], EMULATOR)
        assert replay.verdict is fixtures.Verdict.STILL_FAILS, replay.describe()
        seen = {(finding.defect, finding.reach == "real") for finding in replay.findings}
        assert seen == {(defect.name, defect.reachable)}


@both
def test_each_known_defect_shows_at_its_line_of_the_original(name, repository, originals):
    require_compiler()
    kernel = load_kernel(name)
    with Runner(Options(backends=("source",), sources=originals), [kernel]) as runner:
        for defect, fixture in recorded(repository, name).items():
            (finding,) = runner.run(prepare(kernel, fixture.case)).findings
            assert Path(finding.file).samefile(originals / kernel.originals[0].path)
            assert (finding.defect, finding.line) == (defect, fixture.seen.line)


@pytest.mark.parametrize(
    ("name", "defect", "src", "dst"),
    [
        (AUTOFUSE, "source-restarts-after-255-rows", [256, 1, 1, 1], [256, 1, 1, 16]),
        (AUTOFUSE, "stride-ignored-8-bit", [2, 1], [2, 32]),
        (AUTOFUSE, "stride-ignored-64-bit", [2, 1], [2, 4]),
        (ATVC, "brcb-repeats-overflow", [2048, 1], [2048, 8]),
    ],
)
def test_a_known_defect_shrinks_to_its_minimum(name, defect, src, dst):
    kernel, found = load_kernel(name), []
    (known,) = (each for each in kernel.known if each.name == defect)
    defaults = {"stride": 1, "tmp_bytes": None}
    start = next(each for each in drawn(name, 600) if known.when(defaults | each.case))
    with Runner(EMULATOR, [kernel], honour_known=False) as runner:
        triage = Triage(
            kernel, drawer(name, False), runner, Alarm(), lambda new, _: found.extend(new)
        )
        triage.observe(runner.run(prepare(kernel, start.case)).findings, start)
    smallest = [finding.case for finding in found if finding.defect == defect][-1]
    assert (smallest["src"], smallest["dst"]) == (src, dst)
