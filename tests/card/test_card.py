"""What `tox -e npu` runs. Without a usable card every test fails; none is skipped for that."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ascdiff import builtin
from ascdiff.backends.npu.toolkit import VISIBLE
from ascdiff.backends.npu.verdict import Verdict
from ascdiff.run.lookup import load_kernel

pytestmark = pytest.mark.npu

REPOSITORY = Path(__file__).parents[2]
EXAMPLES = [str(path.relative_to(REPOSITORY)) for path in REPOSITORY.glob("examples/*/spec.py")]
CASES = os.environ.get("ASCDIFF_CARD_EXAMPLES", "200")


def own_card():
    """Under pytest-xdist, worker n sees only the nth visible card."""
    device_index = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
    if VISIBLE not in os.environ:
        return str(device_index)
    cards = os.environ[VISIBLE].split(",")
    if device_index >= len(cards):
        pytest.fail(f"each worker needs a card, and {VISIBLE} has {len(cards)}", pytrace=False)
    return cards[device_index]


def ascdiff(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "ascdiff", *map(str, arguments), "--json"],
        cwd=REPOSITORY,
        env=os.environ | {VISIBLE: own_card()},
        stdout=subprocess.PIPE,
        check=False,
    )
    return done.returncode, json.loads(done.stdout)


def explained(output):
    lines = [
        f"{each['backend']} {each['check']} on {each['case']}: {each['message']} {each['verdict']}"
        for each in output.get("findings", [])
        if not each["known"]
    ]
    lines += [
        f"{each['file']} {each['verdict']}: {each['detail']}"
        for each in output.get("fixtures", [])
        if not each["as_recorded"]
    ]
    return output.get("error") or "\n".join(lines)


@pytest.fixture(scope="module", autouse=True)
def card():
    """The npu back end's entry in the output of `doctor`."""
    _, output = ascdiff("doctor", "--backend", "npu", *builtin.NAMES, *EXAMPLES)
    if "error" in output or not output["backends"]["npu"]["available"]:
        pytest.fail(output.get("error") or output["backends"]["npu"]["detail"], pytrace=False)
    return output["backends"]["npu"]


@pytest.mark.parametrize("kernel", [*builtin.NAMES, *sorted(EXAMPLES)])
def test_the_card_agrees_with_numpy_and_the_emulator(card, kernel, tmp_path, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    obstacle = card["cannot_run"].get(load_kernel(kernel).name, "")
    if obstacle.startswith("it is for the"):
        pytest.skip(obstacle)
    status, output = ascdiff(
        *("fuzz", kernel, "--backend", "source", "--backend", "npu"),
        *("--max-examples", CASES, "--seed", 0, "--out", tmp_path),
    )
    assert status == 0, f"{explained(output)}\nFixtures and the report are in {tmp_path}"
    assert output["backends"]["npu"]["ran"] > 0


def test_the_card_refutes_no_fixture():
    # There is no --backend npu, which would fail if all of a chip's fixtures were unsafe to launch.
    status, output = ascdiff("replay", "fixtures")
    assert status == 0, explained(output)
    assert "npu" in output["backends"], output["unavailable"]
    assert output["backends"]["source"]["skipped"] == 0, "ASCDIFF_SOURCES lacks the originals"
    # A replay lists only the findings that were recorded, each with the card's verdict on it.
    refutations = {verdict.words("card") for verdict in Verdict if verdict.faults_emulator}
    assert [each for each in output["findings"] if each["verdict"] in refutations] == []
