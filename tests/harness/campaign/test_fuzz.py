import errno
import gc
import os
from pathlib import Path

import pytest

from ascdiff.campaign import explorer, worker_loop
from ascdiff.campaign.alarm import Alarm, Stopped
from ascdiff.campaign.plan import Plan
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import Runner
from kernels_py.checks import hang
from support.builtin_kernels import EMULATOR
from support.command_line import TOYS, ascdiff, ascdiff_json, toy, toy_line

FIXTURES = Path(".ascdiff/fixtures")


def fuzz(name, *options, examples=60, seed=1):
    seeded = [] if seed is None else ["--seed", seed]
    return ascdiff_json("fuzz", toy(name), "--max-examples", examples, *seeded, *options)


def found(result):
    return sorted((finding["check"], finding["case"]) for finding in result["findings"])


@pytest.fixture
def launched(monkeypatch):
    """The cases that campaigns launch, shrinking apart."""
    cases, prepare = [], explorer.prepare
    monkeypatch.setattr(
        explorer, "prepare", lambda k, c, r, **more: cases.append(c) or prepare(k, c, r, **more)
    )
    return cases


def test_a_clean_kernel_runs_exactly_the_cases_asked_for():
    status, result = fuzz("clean", examples=53)
    assert (status, result["cases"], result["findings"]) == (0, {"clean": 53}, [])
    assert result["backends"]["emulator"]["ran"] == 53
    assert os.listdir() == [".ascdiff"]
    assert Path(".ascdiff/report.html").is_file()


@pytest.mark.parametrize("seed", [1, 2])
def test_each_defect_is_reported_once_with_its_smallest_case_and_a_fixture(seed):
    status, result = fuzz("two_defects", seed=seed)
    assert (status, result["cases"]) == (1, {"two_defects": 60})
    assert found(result) == [
        ("race", {"blocks": 5, "mode": 2}),
        ("unwritten", {"blocks": 21, "mode": 1}),
    ]
    status, replayed = ascdiff_json("replay", FIXTURES, "--spec", TOYS)
    assert (status, found(replayed)) == (0, found(result))


def test_a_known_defect_is_listed_and_fails_only_under_no_known():
    status, result = fuzz("listed", examples=20)
    assert (status, found(result)) == (0, [("unwritten", {"blocks": 21})])
    assert result["findings"][0]["known"]
    status, result = fuzz("listed", "--no-known", examples=20)
    assert (status, result["findings"][0]["known"]) == (1, False)


def test_a_known_defect_hides_nothing_outside_its_condition():
    status, result = fuzz("listed", "--wide", examples=20)
    (new,) = [finding for finding in result["findings"] if not finding["known"]]
    assert (status, new["case"], new["reach"]) == (1, {"blocks": 100}, "wide")


def test_the_terminal_gets_a_table_and_every_known_defect():
    options = ["--max-examples=1", "--backend=emulator", "--verbose"]
    result = ascdiff("fuzz", toy("listed"), toy("clean"), *options)
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["listed", "1", "1", "0", "0", "clean"] in rows
    assert "listed/short (not hit): the last block is dropped" in result.stdout


def test_a_seed_and_a_count_give_the_same_cases_again(launched):
    runs = []
    for seed in (5, 5, 6):
        fuzz("clean", seed=seed, examples=100)
        runs.append(launched.copy())
        launched.clear()
    assert runs[0] == runs[1] != runs[2]


def test_the_database_brings_back_an_earlier_failure_first():
    fuzz("two_defects")
    assert len(found(fuzz("two_defects", examples=2, seed=None)[1])) == 2
    assert not found(fuzz("two_defects", "--out", "fresh", examples=1, seed=None)[1])


def test_the_database_brings_back_the_best_cases(launched):
    def distance(case):
        return abs(case["a"] - 71) + abs(case["b"] - 13) + abs(case["c"] - 58)

    fuzz("needle", examples=150)
    best = min(map(distance, launched))
    launched.clear()
    fuzz("needle", "--time", 600, examples=70, seed=2)
    assert min(map(distance, launched)) <= best


def test_a_damaged_database_is_only_a_lost_head_start():
    fuzz("two_defects")
    for path in Path(".ascdiff/database").rglob("*"):
        if path.is_file():
            path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    assert len(found(fuzz("two_defects", "--time", 600)[1])) == 2


def _cases_until_a_finding(name, most):
    cases = []

    def send(update):
        if update.findings:
            cases.append(update.counts.cases[name])
            raise Stopped
        assert update.counts.cases[name] < 20_000  # The plan may have no count to end it.

    plan = Plan(options=EMULATOR, seed=1, max_examples=most)
    worker_loop.work(plan, [load_kernel(toy(name))], Alarm(), send)
    return cases


@pytest.mark.parametrize("name", ["needle", "maze"])
def test_steering_finds_what_chance_would_not(name):
    assert _cases_until_a_finding(name, 4000)


def test_a_corner_of_the_tiling_is_launched():
    status, result = fuzz("cornered")
    assert (status, found(result)) == (1, [("unwritten", {"blocks": 1, "rows": 2**20})])
    assert result["kernels"]["cornered"]["corners"] == {"rows pass 20 bits": 1}


def test_the_search_also_runs_where_no_count_paces_it():
    assert _cases_until_a_finding("cornered", None)


def test_an_endless_loop_is_one_finding_and_is_proved_only_twice(monkeypatch):
    budgets, run = [], Runner.run

    def watched(self, job, *arguments, **options):
        outcome = run(self, job, *arguments, **options)
        budgets.extend(job.launch.step_budget for _ in outcome.findings)
        return outcome

    monkeypatch.setattr(Runner, "run", watched)
    monkeypatch.setattr(hang, "default_budget", lambda nbytes, cores: 5000 + nbytes % 7)
    status, result = fuzz("endless", examples=12)
    assert (status, found(result)) == (1, [("hang", {"blocks": 21})])
    assert budgets.count(None) == 2 < len(budgets)
    assert "after 500" in result["findings"][0]["message"]


def test_a_failure_with_no_line_joins_the_same_one_with_a_line():
    (finding,) = fuzz("falls_short", examples=10)[1]["findings"]
    assert (finding["case"], finding["line"]) == ({"blocks": 2}, toy_line("store"))


def test_the_budget_ends_even_a_shrink_that_never_returns():
    status, result = ascdiff_json("fuzz", toy("stalls"), "--time", 2, "--seed", 1)
    assert (status, result["interrupted"]) == (1, False)
    assert len(list(FIXTURES.iterdir())) == len(result["findings"]) == 1


def test_memory_does_not_grow_with_the_cases(monkeypatch):
    monkeypatch.setattr(worker_loop, "_UPDATE_SECONDS", 0)
    objects = {}

    def send(update):
        if (stage := update.counts.cases["listed"] // 200) not in objects:
            gc.collect()
            objects[stage] = len(gc.get_objects())

    plan = Plan(options=EMULATOR, max_examples=480)
    worker_loop.work(plan, [load_kernel(toy("listed"))], Alarm(), send)
    assert objects[2] - objects[1] < 200


def test_a_full_disk_loses_no_finding_and_leaves_no_part_of_a_file(monkeypatch):
    synced = []

    def fills_up(_descriptor):
        synced.append(True)
        if len(synced) > 1:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fills_up)
    status, result = fuzz("two_defects")
    assert (status, len(result["findings"])) == (1, 2)
    assert all("No space left" in problem for problem in result["problems"])
    assert len(result["problems"]) == 3
    assert sorted(os.listdir(".ascdiff")) == ["database", "fixtures"]
    assert len(os.listdir(FIXTURES)) == 1
    assert ascdiff_json("replay", FIXTURES, "--spec", TOYS)[0] == 0


def test_an_earlier_runs_fixtures_are_kept():
    fuzz("two_defects")
    earlier = set(FIXTURES.iterdir())
    fuzz("listed")
    assert set(FIXTURES.iterdir()) > earlier


@pytest.mark.parametrize(
    ("cases", "body", "cause"),
    [
        ("{'n': 3}", "pass", "n needs a Hypothesis strategy"),
        ("st.integers()", "pass", "a case is a dict"),
        ("{'m': st.integers()}", "pass", "unknown field 'm'"),
        ("{'n': st.just(0).map(lambda n: 1 // n)}", "pass", "spec.py:2: the spec raised Zero"),
        ("{'n': st.just({1})}", "pass", "JSON values only"),
        ("{'n': st.nothing()}", "pass", "its strategy rejects them"),
        (
            "{'n': st.integers()}",
            "raise ascdiff.InvalidCase('never')",
            "could not be run: k: never",
        ),
    ],
)
def test_a_spec_that_cannot_give_a_case_is_bad_input(cases, body, cause):
    Path("spec.py").write_text(
        "import ascdiff, hypothesis.strategies as st\n"
        f"@ascdiff.kernel(port=print, chip='910b', cases={cases})\ndef k(data, n):\n    {body}\n"
    )
    status, result = ascdiff_json("fuzz", "spec.py")
    assert status == 2
    assert cause in result["error"]


@pytest.mark.parametrize(
    "option",
    ["--max-examples=0", "--time=0", "--time=nan", "-j0", "--out=file", "--backend=gpu", "--tx=a"],
)
def test_a_bad_option_gets_one_line(option):
    Path("file").touch()
    result = ascdiff("fuzz", toy("clean"), option)
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)


def test_coverage_without_the_source_back_end_is_status_3():
    status, result = fuzz("clean", "--coverage")
    assert status == 3
    assert "source back end" in result["error"]
