"""Whatever goes wrong on a device, the run goes on or ends cleanly, and blames the right party."""

import os
from contextlib import contextmanager

import pytest

from ascdiff.backends.base import Options
from ascdiff.case.job import prepare
from ascdiff.common.errors import Unavailable
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import Runner
from support.standin.toolkit import SUBJECT, run_subject


@contextmanager
def running(**options):
    """Gives a function from a case to its outcome, all in one run."""
    kernel = load_kernel(SUBJECT)
    with Runner(Options(backends=("npu",), **options), [kernel]) as runner:
        yield lambda **case: runner.run(prepare(kernel, case))


def workers(machine):
    return [int(process) for process, call, _ in machine.log() if call == "aclInit"]


def assert_all_ended(machine):
    for process in workers(machine):
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


def ends_with(machine, words):
    status, output = run_subject()
    assert (status, output.get("findings", [])) == (3, [])
    assert words in output["error"]
    assert_all_ended(machine)


def test_out_of_memory(machine):
    machine.set(refuse="aclrtMalloc:207001")
    ends_with(machine, "the card is out of memory: aclrtMalloc returned 207001")


def test_a_driver_error_in_a_case(machine):
    machine.inject(507899)
    ends_with(machine, "the card or its driver failed")


def test_a_launch_that_only_prints_its_failure(machine):
    machine.set(refuse="launch:1")
    ends_with(machine, "the launch failed: [ERROR] [AscPlugin]")


@pytest.mark.parametrize(("fault", "words"), [("silent", "never ran"), ("flipped", "wrong answer")])
def test_a_wrong_known_answer_stops_everything(machine, fault, words):
    machine.inject(known=[fault])
    ends_with(machine, words)
    assert len(machine.arguments("launch")) == 1


def test_a_case_whose_launch_fails_silently(machine):
    with running() as run:
        for launches, fault in ((1, "none"), (3, "none"), (3, "wrong")):
            machine.inject(*["silent"] * launches)
            with pytest.raises(Unavailable, match="failed silently"):
                run(fault=fault)


def test_an_exception_or_a_hang_is_a_finding_and_a_new_worker_goes_on(machine):
    machine.inject(507035)
    with running(force_launch=True) as run:
        [exception] = run().findings
        assert (exception.backend, exception.check) == ("npu", "crash")
        assert "returned 507035" in exception.message
        assert "errorStr: injected by the stand-in" in exception.message
        assert exception.verdict.startswith("Only the card")
        [hang] = run(fault="hang").findings
        assert (hang.backend, hang.check) == ("npu", "hang")
        assert "returned 507046" in hang.message
        assert hang.verdict.startswith("The kernel is wrong")
        following = run()
        assert (list(following.results), following.findings) == (["npu"], [])
    # Each worker began with the known answer, which takes two cores.
    assert machine.arguments("launch") == [2, 1, 2, 1, 2, 1]
    assert len(workers(machine)) == 3
    assert_all_ended(machine)


def test_a_fault_is_the_cards_if_the_known_answer_then_fails_too(machine):
    machine.inject(507046, known=[None, 507046])
    ends_with(machine, "Before that, the kernel did not finish")


def test_a_killed_worker_is_replaced_and_its_case_is_run_again(machine):
    machine.inject("killed", None, "killed", "killed")
    with running() as run:
        outcome = run()
        assert (list(outcome.results), outcome.findings) == (["npu"], [])
        with pytest.raises(Unavailable, match=r"held the device died \(Killed\)"):
            run()
    assert_all_ended(machine)


def test_a_worker_that_never_answers_is_killed(machine, monkeypatch):
    machine.inject("stuck")
    with running() as run:
        # Only now, since on a busy machine the known answer needs its time.
        monkeypatch.setattr("ascdiff.backends.npu.device.TIMEOUT_FACTOR", 0.01)
        with pytest.raises(Unavailable, match="did not answer"):
            run()
        assert_all_ended(machine)


def test_a_write_to_a_guard_band_is_a_finding(machine):
    machine.inject("stray")
    with running(force_launch=True) as run:
        [before] = run().findings
        [after] = run(fault="overrun").findings
        assert run().findings == []
    assert (before.check, before.buffer, before.offset) == ("bounds", "y", -1)
    assert (after.check, after.buffer, after.offset) == ("bounds", "y", 64)
    assert after.verdict.startswith("The kernel is wrong")


def test_dangerous_cases_are_not_launched_even_with_no_other_back_end(machine):
    with running() as run:
        assert "hangs on the emulator" in run(fault="hang").skipped["npu"]
        assert "leaves its buffers on the emulator" in run(fault="overrun").skipped["npu"]
    assert machine.arguments("launch") == [2]
