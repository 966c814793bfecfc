"""Host code that goes wrong, and near-identical calls in which it does not."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ascdiff.cpp.host.messages import Failed, Place, Tiled
from kernels_py.core.chips import ASCEND_910B
from support.host_code import OPERATORS, marked, misbehave, operator

FILE = str(OPERATORS / "project/op_host/faulty.cpp")


@pytest.fixture
def host():
    return operator("faulty").host(ASCEND_910B)


@pytest.mark.parametrize(
    ("what", "check", "message", "function"),
    [
        ("divide", "crash", "it divides an integer by zero", "Share"),
        ("null", "crash", "it uses a null pointer", "Tile"),
        ("member", "bounds", "index 4 is outside an array of 4", "Tile"),
        ("stack", "bounds", "it writes 8 bytes outside a local variable", "Tile"),
        ("heap", "bounds", "it reads 8 bytes outside a block on the heap", "Tile"),
        ("global", "bounds", "it writes 8 bytes outside a global variable", "Tile"),
        ("copy", "bounds", "it reads 40 bytes outside a block on the heap", "Tile"),
        ("buffer", "bounds", "it writes 4 bytes outside the tiling struct", "Tile"),
        ("size", "bounds", "it sets the tiling's size to 1073741824, but", "Tile"),
        ("getter", "bounds", "it writes 8 bytes outside an array of the tiling struct", "Tile"),
        ("setter", "bounds", "it reads 24 bytes outside a local variable", "Tile"),
        ("workspace", "bounds", "it writes 8 bytes outside the workspace sizes", "Tile"),
        ("axis", "bounds", "axis 25 is outside a shape", "Tile"),
        ("freed", "bounds", "it reads 8 bytes of a block that has been freed", "Tile"),
        ("throw", "crash", "it throws std::out_of_range, which nothing catches: vector", "Tile"),
        ("assert", "crash", "assert(n < 4) fails", "Tile"),
        ("abort", "crash", "it aborts", "Tile"),
        ("exit", "crash", "it exits the process with status 0", "Tile"),
        ("recursion", "crash", "it overflows the stack", "Deeper"),
        ("no-return", "crash", "a function ends without returning a value", "Forgetful"),
        ("loop", "hang", "it is still running after 20 million branches", "Tile"),
        ("chatter", "hang", "it is still running after 20 million branches", "Tile"),
    ],
)
def test_a_fault_is_reported_at_its_line(host, what, check, message, function):
    failed = host.ask(misbehave(what))
    assert failed == Failed(check, failed.message, FILE, marked(FILE, what), function)
    assert failed.message.startswith(message)
    assert "0x" not in failed.message
    assert isinstance(host.ask(misbehave(what, 3)), Tiled)


def test_what_shipped_code_does_without_harm_is_no_failure(host):
    answer = host.ask(misbehave("harmless"))
    assert (answer.key, answer.workspace) == (4, 0)


def test_a_search_that_ends_is_no_hang_though_its_containers_take_many_branches(host):
    assert isinstance(host.ask(misbehave("search")), Tiled)


def test_unset_memory_is_the_same_in_every_process(host):
    first = host.ask(misbehave("unset"))
    host.close()
    assert host.ask(misbehave("unset")) == first
    assert first.key != 0


def test_only_the_calls_asked_for_come_before(host):
    small, large = misbehave("state", 2), misbehave("state", 9)
    assert [host.ask(each).key for each in (large, small)] == [9, 2]
    assert host.ask(small, after=[large]).key == 9
    assert host.ask(small, after=[misbehave("divide"), large]).key == 9
    assert host.ask(misbehave("stack", 3), after=[large]) == host.ask(misbehave("stack", 3))


def test_the_variable_that_changes_the_answer_is_named_first(host):
    counted = Place("g_calls", FILE, marked(FILE, "counted"))
    kept = host.kept_state(misbehave("state", 2), [misbehave("state", 9)])
    assert kept == [Place("g_largest", FILE, marked(FILE, "kept")), counted]
    kept = host.kept_state(misbehave("first", 2), [misbehave("first", 9)])
    assert kept == [Place("first", FILE, marked(FILE, "first")), counted]


def status_of(pid):
    """Its state and its parent, or nothing if it has gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return []


def children_of(parent):
    return [
        pid for pid in os.listdir("/proc") if pid.isdigit() and status_of(pid)[1:] == [str(parent)]
    ]


def is_running(pid):
    return status_of(pid)[:1] not in ([], ["Z"])


def wait_until(condition):
    deadline = time.monotonic() + 5
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_an_interrupted_call_does_not_answer_the_next(host):
    class Alarm(KeyboardInterrupt):
        pass

    def ring(*_):
        raise Alarm

    before = signal.signal(signal.SIGALRM, ring)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(Alarm):
            host.ask(misbehave("sleep", 10))
    finally:
        signal.signal(signal.SIGALRM, before)
    started = time.monotonic()
    assert host.ask(misbehave("state", 5)).key == 5
    assert time.monotonic() - started < 5


def test_nothing_runs_on_when_python_is_killed(host, repository):
    script = (
        "from support.host_code import *; from kernels_py.core.chips import ASCEND_910B\n"
        "host = operator('faulty').host(ASCEND_910B); print(flush=True)\n"
        "host.ask(misbehave('sleep', 15))"
    )
    paths = os.pathsep.join(map(str, [repository / "tests", repository / "harness", repository]))
    variables = os.environ | {"PYTHONPATH": paths}
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, env=variables
    ) as python:
        python.stdout.readline()
        (server,) = children_of(python.pid)
        wait_until(lambda: children_of(server))
        (child,) = children_of(server)
        python.kill()
    wait_until(lambda: not is_running(server) and not is_running(child))
