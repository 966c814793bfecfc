import pytest

from ascdiff.backends.base import Options
from ascdiff.case.job import prepare
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import Runner
from support.standin.toolkit import SUBJECT, Machine, run_subject


@pytest.fixture(scope="module")
def bench(toolkit_home, tmp_path_factory):
    """One worker serves every case, as in a campaign."""
    kernel = load_kernel(SUBJECT)
    with pytest.MonkeyPatch.context() as monkeypatch:
        machine = Machine(toolkit_home, tmp_path_factory.mktemp("machine"), monkeypatch)
        with Runner(Options(backends=("source", "npu")), [kernel]) as runner:
            yield machine, lambda **case: runner.run(prepare(kernel, case)).findings


# A wrong word has bytes that equal its filling, which a third launch tells from unwritten ones.
BOTH = ["source mismatch", "npu mismatch"]


@pytest.mark.parametrize(
    ("fault", "injected", "seen", "verdict", "launches"),
    [
        ("none", [], [], None, 1),
        ("wrong", [], BOTH, "The kernel is wrong: the emulator and the card agree", 3),
        ("short", [], ["source unwritten", "npu unwritten"], "The kernel is wrong: ", 3),
        ("wrong if emulated", [], ["source mismatch", "npu divergence"], "Our emulator is", 2),
        ("race", [], ["source race"], "A latent hazard: the card got away", 2),
        ("none", ["flipped"], ["npu mismatch"], "The card is not deterministic", 2),
        ("race", [None, "flipped"], ["source race", "npu mismatch"], "The card is not det", 2),
        ("wrong", [None, "flipped"], BOTH, "The card is not deterministic", 2),
        ("none", ["flipped"] * 2, ["npu mismatch"], "Only the card disagrees", 2),
        ("wrong in two ways", [], [*BOTH, "npu divergence"], "The kernel is wrong, and so", 3),
    ],
)
def test_verdict(bench, fault, injected, seen, verdict, launches):
    machine, run = bench
    machine.inject(*injected)
    before = len(machine.arguments("launch"))
    findings = run(fault=fault)
    assert [f"{finding.backend} {finding.check}" for finding in findings] == seen
    assert all(finding.verdict.startswith(verdict) for finding in findings)
    assert len(machine.arguments("launch")) - before == launches


def test_a_known_hazard_that_the_card_punishes_stays_known(bench):
    machine, run = bench
    machine.inject("flipped", "flipped")
    findings = run(fault="race", excused=True)
    assert [(each.check, each.known) for each in findings] == [("race", True), ("mismatch", True)]


def test_a_known_defect_hides_neither_its_refutation_nor_what_only_the_card_sees(bench):
    machine, run = bench
    machine.inject()
    refuted = run(fault="wrong if emulated", excused=True)
    assert [(f.check, f.known) for f in refuted] == [("mismatch", True), ("divergence", False)]
    machine.inject("flipped", "flipped")
    assert [each.known for each in run(excused=True)] == [False]


def test_a_hazard_is_still_mentioned_when_only_the_card_was_asked_for(machine):
    status, output = run_subject("--backend", "npu", fault="race")
    [note] = output["notes"]
    assert status == 0
    assert "the emulator reports race" in note["message"]


def test_the_simulator_needs_no_driver_and_is_never_called_a_card(machine, monkeypatch, tmp_path):
    machine.set(driver="/nonexistent", cards=0)
    monkeypatch.setenv("ASCEND_RT_VISIBLE_DEVICES", "5")
    recordings = tmp_path / "recordings"
    status, output = run_subject("--backend", "sim", "--recordings", recordings, fault="wrong")
    [finding] = output["findings"]
    assert (status, finding["backend"]) == (1, "sim")
    assert "the emulator and the simulator agree" in finding["verdict"]
    assert not recordings.exists()
