"""What happens to the probes when CANN cannot build some of them."""

import pytest

from ascdiff.backends.npu.probes import builds, jobs
from ascdiff.backends.npu.probes.catalogue import PROBES
from support.standin.toolkit import ascdiff

SOC_950 = "Ascend950PR_9599"


@pytest.fixture
def only(monkeypatch):
    """Cuts the catalogue down to some probes, to keep the builds few."""

    def keep(*names):
        for module in (builds, jobs):
            monkeypatch.setattr(module, "PROBES", [p for p in PROBES if p.name in names])

    return keep


def outcomes(output):
    fields = ("library", "refused", "error")
    return {row["variant"]: next(f for f in fields if f in row) for row in output["builds"]}


@pytest.mark.parametrize(
    ("version", "chip", "skipped"),
    [("8.5.0", "910b", ["P44.5 on the 910b"]), ("9.0.0", "950", []), ("9.1.0", "910b", [])],
)
def test_the_probes_build_with_each_release_that_ci_uses(use_release, version, chip, skipped):
    use_release(version)
    status, output = ascdiff("build", "--probes", "--chip", chip)
    assert (status, list(output["skipped"])) == (0, skipped)
    assert set(outcomes(output).values()) == {"library"}
    assert "values.cpp, auto-sync off" in outcomes(output)


def test_a_probe_for_a_later_release_is_skipped_with_its_reason(use_release):
    use_release("8.5.0")
    status, output = ascdiff("probe", "P44.5", "P45.1")
    assert (status, output["probes"][1]["result"]) == (0, "agrees")
    assert output["probes"][0]["skipped"] == "it needs CANN 9.1.0 or later, not 8.5.0"
    assert ascdiff("probe", "P44.5")[0] == 3


def test_a_probe_that_does_not_compile_fails_alone(machine, use_release, only):
    use_release("9.1.0")
    only("P34.1", "P35.1")
    machine.set(lacks="Axpy")
    status, output = ascdiff("probe", "P34.1", "P35.1")
    broken, other = output["probes"]
    assert (status, other["result"]) == (2, "agrees")
    assert broken["error"].startswith("probe P34.1 does not compile with CANN")
    assert "Axpy" in broken["error"]
    # The known answer, the shared build once, and each probe alone.
    assert len(machine.arguments("bisheng")) == 4

    assert ascdiff("probe", "P34.1")[0] == 2
    assert ascdiff("probe", "P35.1")[0] == 0
    machine.inject("flipped")
    assert ascdiff("probe", "P34.1", "P35.1")[0] == 1

    status, output = ascdiff("build", "--probes", "--chip", "910b")
    assert status == 2
    assert outcomes(output) == {
        "known_answer.cpp": "library",
        "values.cpp, P34.1, auto-sync off": "error",
        "values.cpp, P35.1, auto-sync off": "library",
    }


def test_a_refusal_that_answers_the_probe_is_no_failure(machine, use_release, only):
    use_release("9.1.0")
    only("P12.1")
    machine.set(lacks="CreateAddrReg", soc=SOC_950, cores=64)
    status, output = ascdiff("build", "--probes", "--chip", "950")
    assert status == 0
    assert outcomes(output)["address_register.cpp, P12.1, auto-sync off"] == "refused"

    status, output = ascdiff("probe", "P12.1")
    [row] = output["probes"]
    assert (status, row["result"]) == (0, "observed")
    assert row["measured"].startswith("not launched, since probe P12.1 does not compile")
