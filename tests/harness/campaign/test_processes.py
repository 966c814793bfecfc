"""Campaigns as real processes: several workers, other machines, and being killed."""

import json
import math
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from ascdiff.campaign.plan import Update
from ascdiff.findings.summary import Summary
from support.command_line import TOYS, ascdiff_json, toy
from support.sample_findings import finding

FIXTURES = Path(".ascdiff/fixtures")
SERVER = ("-u", "-m", "execnet.script.socketserver", "127.0.0.1:0")


@contextmanager
def started(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def campaign(name, *options):
    arguments = ["fuzz", toy(name), "--backend=emulator", "--seed=1", "--json", *options]
    return started("-m", "ascdiff", *arguments, stdout=subprocess.PIPE)


def outcome(process):
    output, _ = process.communicate(timeout=300)
    return process.returncode, json.loads(output)


def eventually(condition):
    give_up_at = time.monotonic() + 300
    while not (value := condition()):
        assert time.monotonic() < give_up_at
        time.sleep(0.02)
    return value


def workers():
    return [int(path.stem) for path in Path().glob("*.pid")]


def a_fixture_is_written():
    return list(FIXTURES.glob("*.json"))


def assert_fixtures_replay():
    status, result = ascdiff_json("replay", FIXTURES, "--spec", TOYS)
    assert (status, {finding["check"] for finding in result["findings"]}) == (0, {"unwritten"})


def has_ended(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] in ("", "Z")


@pytest.mark.parametrize(
    ("number", "jobs", "send"),
    [(signal.SIGINT, 2, os.killpg), (signal.SIGTERM, 1, os.kill)],
    ids=["ctrl-c", "sigterm"],
)
def test_an_interrupted_campaign_reports_what_it_has_found(number, jobs, send):
    with campaign("watched", "--time=3600", f"-j{jobs}") as process:
        eventually(lambda: a_fixture_is_written() and len(workers()) == jobs)
        send(process.pid, number)
        status, result = outcome(process)
    assert (status, result["interrupted"], result["problems"]) == (128 + number, True, [])
    assert len(result["findings"]) == len(os.listdir(FIXTURES)) == 1
    assert "unwritten" in Path(".ascdiff/report.html").read_text()
    assert_fixtures_replay()


def test_a_killed_campaign_leaves_its_findings_and_no_worker():
    with campaign("watched", "--time=3600", "-j2") as process:
        eventually(lambda: a_fixture_is_written() and len(workers()) == 2)
        process.kill()
        eventually(lambda: all(map(has_ended, workers())))
    assert_fixtures_replay()


def test_a_killed_worker_is_replaced_and_loses_no_finding():
    with campaign("watched", "--max-examples=201", "-j2") as process:
        eventually(lambda: a_fixture_is_written() and len(workers()) == 2)
        os.kill(workers()[0], signal.SIGKILL)
        status, result = outcome(process)
    assert (status, result["cases"], len(workers())) == (1, {"watched": 201}, 3)
    assert [finding["case"] for finding in result["findings"]] == [{"blocks": 21}]
    assert ["died" in problem for problem in result["problems"]] == [True]
    assert_fixtures_replay()


def test_two_socket_workers_share_a_campaign():
    Path("pytest.ini").write_text("[pytest]\naddopts = --no-such-option\n")
    with ExitStack() as stack:
        machines = [Path("one"), Path("two")]
        ports = []
        for machine in machines:
            machine.mkdir()
            server = stack.enter_context(started(*SERVER, cwd=machine, stdout=subprocess.PIPE))
            ports += re.findall(r"(\d+)\)$", server.stdout.readline())
        remote = [f"--tx=socket=127.0.0.1:{port}" for port in ports]
        process = stack.enter_context(campaign("watched", "--max-examples=41", *remote))
        status, result = outcome(process)
    assert (status, result["cases"], result["problems"]) == (1, {"watched": 41}, [])
    assert [finding["case"] for finding in result["findings"]] == [{"blocks": 21}]
    assert [len(list(machine.rglob("*.pid"))) for machine in machines] == [1, 1]
    assert_fixtures_replay()


def test_a_machine_that_does_not_answer_is_status_3():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with campaign("clean", f"--tx=socket=127.0.0.1:{deaf.getsockname()[1]}") as process:
            status, result = outcome(process)
    assert status == 3
    assert "refused" in result["error"]


def test_a_case_that_is_not_finite_reaches_the_controller_unchanged():
    case = {"low": -math.inf, "fills": [math.nan]}
    sent = Update(counts=Summary(), findings=[finding(case=case)]).model_dump_json()
    assert repr(Update.model_validate_json(sent).findings[0].case) == repr(case)
