import numpy as np
import pytest

from kernels_py import ascendc as ac
from kernels_py.ascendc.registry import CALLS
from support.compiled import assert_gives, write_entry
from support.emulated import computed, contents, empty, emulate, holding
from support.scalar_model import CHIPS, numbers


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize(
    ("mode", "saturates", "expected"),
    [
        ("FLOAT", False, [np.inf, -2, 127]),
        ("FLOAT", True, [65504, -2, 127]),
        ("INT", True, [np.inf, 32767, 127]),
        ("CAST", False, [np.inf, -2, 1]),
    ],
)
def test_each_flag_governs_its_own_kind_of_overflow(chip, mode, saturates, expected):
    def kernel():
        half, short = holding(np.full(1, 65504, "f2")), holding(np.full(1, 32767, "i2"))
        narrow = empty(1, "i1")
        CALLS["SetSaturationFlag"](mode, saturates)
        assert CALLS["GetSaturationFlag"](mode) == saturates
        CALLS["Add"](half, half, half, 1)
        CALLS["Add"](short, short, short, 1)
        ac.Cast(narrow, holding(np.full(1, 257, "f2")), "CAST_RINT", 1)
        return [numbers(contents(each))[0] for each in (half, short, narrow)]

    assert computed(kernel, chip=chip) == expected


@pytest.mark.parametrize(("chip", "after_a_pipe"), [("910b", [1, 0]), ("950", [0, 1])])
def test_only_the_950_resets_the_flags_for_a_new_pipe(tmp_path, chip, after_a_pipe):
    show = """
        *out++ = GetSaturationFlag<SaturationMode::INT>();
        *out++ = GetSaturationFlag<SaturationMode::CAST>();"""
    change = """
        SetSaturationFlag<SaturationMode::INT>(true);
        SetSaturationFlag<SaturationMode::CAST>(false);"""
    source = write_entry(tmp_path / "flags.cpp", f"{show}{change}{show} TPipe pipe;{show}")
    assert_gives(source, [0, 1, 1, 0, *after_a_pipe], chip=chip)


@pytest.mark.parametrize(
    "call",
    [
        ("SetSaturationFlag", "FLOAT8", True),
        ("SetCtrlSpr", 53, 53, 1),
        ("ResetCtrlSpr", 48, 48),
        ("ResetLoopModePara", "OUT_TO_UB"),
    ],
    ids=str,
)
def test_what_the_910b_lacks(call):
    assert emulate(lambda: CALLS[call[0]](*call[1:])).checks == ["range"]
