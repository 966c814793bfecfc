"""Finding CANN, and what is said when the machine lacks something."""

import platform
import shutil

import pytest

from ascdiff.backends.npu import toolkit
from ascdiff.backends.npu.device import check_visible_devices
from ascdiff.common.errors import Unavailable
from kernels_py.core.chips import CHIPS
from support.standin.toolkit import SUBJECT, ascdiff, install, run_subject

pytestmark = pytest.mark.usefixtures("machine")


def refusal(*options):
    status, output = run_subject("--backend", "npu", *options)
    assert (status, output.get("findings", [])) == (3, [])
    return output["error"]


@pytest.mark.parametrize("architecture", ["x86_64", "aarch64"])
@pytest.mark.parametrize("old_layout", [False, True])
def test_either_layout_is_found_in_the_home_folder(tmp_path, monkeypatch, old_layout, architecture):
    monkeypatch.setattr(platform, "machine", lambda: architecture)
    home = install(tmp_path / "a user", "8.5.0", old_layout)
    monkeypatch.setenv("HOME", str(tmp_path / "a user"))
    monkeypatch.setattr(toolkit, "USUAL_HOMES", [h for h in toolkit.USUAL_HOMES if "~" in h])
    for variable in toolkit.VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    found = toolkit.find_toolkit()
    assert (found.home, found.version) == (home, "8.5.0")
    assert f"{architecture}-linux" in found.compiler.parts
    assert found.environment["ASCEND_OPP_PATH"] == f"{home}/opp"


@pytest.mark.parametrize(
    ("version", "chips"),
    [
        ("8.3.RC1", []),
        ("8.5.0", ["910b"]),
        ("9.0.0-beta.1", ["910b"]),
        ("9.0.0", ["910b", "950"]),
        ("10.0.0", ["910b", "950"]),
    ],
)
def test_each_chip_has_its_oldest_release(tmp_path, version, chips):
    found = toolkit.Toolkit.at(install(tmp_path, version))
    assert [name for name, chip in CHIPS.items() if not found.obstacle(chip)] == chips


def test_without_a_toolkit_the_rest_runs_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path / "absent"))
    assert "no CANN toolkit" in refusal()
    assert ascdiff("build", SUBJECT)[0] == ascdiff("probe")[0] == 3
    status, output = ascdiff("run", SUBJECT, "--case", "{}")
    assert (status, output["backends"]["source"]["ran"]) == (0, 1)
    assert "no CANN toolkit" in output["unavailable"]["npu"]


def test_a_toolkit_without_its_compiler(tmp_path, monkeypatch):
    home = install(tmp_path)
    shutil.rmtree(toolkit.native_folder(home) / "ccec_compiler")
    monkeypatch.setenv("ASCEND_HOME_PATH", str(home))
    assert "bisheng" in refusal()


def test_a_toolkit_too_old_for_the_card(tmp_path, monkeypatch, machine):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(install(tmp_path, "8.5.0")))
    machine.set(soc="Ascend950PR_9599")
    assert "the 950 needs CANN 9.0.0 or later" in refusal()


def test_no_driver(machine):
    machine.set(driver="/nonexistent")
    assert toolkit.find_toolkit().environment["LD_LIBRARY_PATH"].endswith("/devlib")
    assert "no Ascend driver" in refusal()
    status, output = ascdiff("doctor", "--backend", "npu")
    assert (status, output["backends"]["npu"]["detail"][:16]) == (3, "no Ascend driver")


def test_no_driver_under_an_acl_that_loads_without_one(machine, tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(install(tmp_path, stub=True)))
    machine.set(driver="/nonexistent")
    assert "no Ascend driver" in refusal()


def test_only_the_stub_folders_leave_a_cards_library_path(machine):
    kept = "/data/devlib/driver/lib64"
    machine.set(driver=f"/cann/devlib/:{kept}:/cann/devlib/linux/aarch64")
    path = toolkit.find_toolkit().card_environment()["LD_LIBRARY_PATH"]
    assert path == f"{machine.home}/lib64:{kept}"


def test_only_the_toolkits_empty_driver(machine):
    machine.set(driver=toolkit.native_folder(machine.home) / "devlib")
    assert "no Ascend driver" in refusal()


def test_no_card(machine):
    machine.set(cards=0)
    assert "no usable card" in refusal()


def test_the_stub_library(tmp_path, monkeypatch):
    monkeypatch.setenv("ASCEND_HOME_PATH", str(install(tmp_path, stub=True)))
    assert "link-time stub" in refusal()


def test_an_unsupported_chip(machine):
    machine.set(soc="Ascend310P3")
    assert "Ascend310P3" in refusal()
    assert not machine.arguments("launch")


@pytest.mark.parametrize("listed", ["3,2", "1,1", "0, 1", "a", ""])
def test_a_device_list_that_acl_would_misread_is_refused(listed):
    with pytest.raises(Unavailable, match="ascending ids"):
        check_visible_devices({"ASCEND_RT_VISIBLE_DEVICES": listed})


@pytest.mark.parametrize("seconds", ["0", "1.5", "soon", "99999999"])
def test_a_bad_time_limit_is_bad_input(monkeypatch, seconds):
    monkeypatch.setenv("ASCDIFF_LAUNCH_SECONDS", seconds)
    status, output = run_subject()
    assert status == 2
    assert "ASCDIFF_LAUNCH_SECONDS" in output["error"]
