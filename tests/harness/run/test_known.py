"""A known defect excuses only its own symptom, and nothing once it is mended."""

import pytest

from support import chain
from support.chain import fuzz, new, plant
from support.command_line import ascdiff_json

BROADCAST = "autofuse-broadcast"


def test_a_users_defect_is_held_to_its_fixture(tmp_path):
    plant(factor=100)
    assert fuzz("listed", tmp_path)[0] == fuzz("listed", tmp_path)[0] == 0
    plant(zero=100)
    status, output = fuzz("listed", tmp_path)
    assert (status, [each["unlike"] for each in new(output)]) == (1, ["listed"])
    assert "fails differently" in output["kernels"]["listed"]["mended"]["listed"]


def test_a_users_defect_excuses_nothing_once_it_is_mended(tmp_path):
    plant(factor=100)
    assert fuzz("listed", tmp_path)[0] == 0
    plant()
    status, output = fuzz("listed", tmp_path)
    assert status == 0 and output["kernels"]["listed"]["mended"]["listed"].endswith(": fixed")
    plant(factor=150)
    status, output = fuzz("listed", tmp_path, "-j", 2)
    assert (status, [each["case"]["n"] for each in new(output)]) == (1, [150])


def test_a_replay_tells_other_wrong_values_from_the_recorded_ones(tmp_path):
    plant(factor=100)
    fuzz("listed", tmp_path)
    plant(zero=100)
    _, output = ascdiff_json("replay", tmp_path / "fixtures", "--spec", chain.SPEC)
    assert [each["verdict"] for each in output["fixtures"]] == ["fails differently"]


@pytest.mark.parametrize(("fault", "status"), [("factor", 0), ("zero", 1)])
def test_a_defect_that_says_what_it_gives_needs_no_fixture(fault, status, tmp_path):
    plant(**{fault: 100})
    assert fuzz("described", tmp_path)[0] == status
