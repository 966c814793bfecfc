import json
import math
import shutil

import pytest

from ascdiff.backends.base import Options
from ascdiff.backends.npu import recordings
from ascdiff.case.job import prepare
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import Runner
from support.standin.toolkit import HERE, SUBJECT, VERSION, Machine, ascdiff

FORMAT_1 = {
    "format": 1,
    "kernel": "subject",
    "case": {"blocks": 1},
    "soc": "stand-in",
    "cann": "stand-in",
    "source": "0" * 64,
    "originals": {"checkout/file.h": "1" * 64},
    "launch": "2" * 64,
    "repeatable": False,
    "trouble": {"check": "bounds", "message": "a stray write", "buffer": "y", "offset": -1},
    "outputs": ["eJxjZGBgYAJiZiBmAWJWIGYDYnYg5gBiAAIAACU="],
}
# ascdiff 0.2.0 recorded this on the stand-in toolkit. Its hashes are of the two texts below.
FROM_0_2_0 = {
    "format": 1,
    "kernel": "old",
    "case": {},
    "soc": "Ascend910B1",
    "cann": "9.1.0-standin",
    "source": "342f3d4c5e31518655f68f998a0bfa319e9794793707203258cb06f5178fd4a2",
    "originals": {},
    "launch": "4f2280ec1e62eadb4a3e5831024e05dfc15130249158055e4655df1d042f6c13",
    "repeatable": True,
    "trouble": None,
    "outputs": ["eJxjYWBgAAAAFAAF"],
}
OLD_SOURCE = """\
#include "kernel_operator.h"
#include "op_kernel/math_util.h"
struct Plan { int32_t count; };
__schedmode__(1) __global__ __aicore__ void old(GM_ADDR x, __gm__ DTYPE_Y* y, GM_ADDR, GM_ADDR t)
{
    REGISTER_TILING_DEFAULT(Plan);
    GET_TILING_DATA(plan, t);
    y[0] = Ops::Base::CeilDiv(plan.count, 2) + (ORIG_DTYPE_X == DT_INT32);
}
"""
OLD_SPEC = """\
import numpy as np, ascdiff

@ascdiff.kernel(source="old.cpp", chip="910b", cases={})
def old(data):
    x, y = np.zeros(8, "int32"), np.int32([4])
    return ascdiff.Launch(inputs={"x": x}, expect={"y": y}, tiling={"count": 5})
"""


@pytest.fixture(scope="module")
def recorded(toolkit_home, tmp_path_factory):
    """A file for each fault. The toolkit is gone again before any test reads them."""
    folder, kernel = tmp_path_factory.mktemp("recorded"), load_kernel(SUBJECT)
    with pytest.MonkeyPatch.context() as monkeypatch:
        Machine(toolkit_home, tmp_path_factory.mktemp("machine"), monkeypatch)
        with Runner(Options(backends=("npu",), recordings=folder), [kernel]) as runner:
            for fault in ("none", "none", "wrong", "short", "race", "wrong if emulated"):
                runner.run(prepare(kernel, {"fault": fault}))
    return {recordings.load(file).case["fault"]: file for file in folder.iterdir()}


def recheck(*files, spec=SUBJECT):
    return ascdiff("recheck", *files, "--spec", spec)


def edited(file, folder, **changes):
    path = folder / file.name
    path.write_text(json.dumps(json.loads(file.read_text()) | changes))
    return path


def test_a_recording_names_what_made_it(recorded):
    recording = recordings.load(recorded["none"])
    assert (recording.format, recording.soc, recording.cann) == (2, "Ascend910B1", VERSION)
    assert len(list(recorded["none"].parent.iterdir())) == 5


def test_the_emulator_is_checked_against_recordings_without_a_card(recorded):
    status, output = recheck(recorded["none"].parent)
    results = {each["case"]["fault"]: each["result"] for each in output["recordings"]}
    assert status == 1
    assert results == dict.fromkeys(recorded, "agrees") | {"wrong if emulated": "differs"}


def test_a_card_that_returned_something_else_refutes_the_emulator(recorded, tmp_path):
    outputs = recordings.load(recorded["wrong"]).outputs
    assert recheck(recorded["none"])[0] == 0
    assert recheck(edited(recorded["none"], tmp_path, outputs=outputs))[0] == 1


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("subject.cpp", "4096", "8192", "the source has changed"),
        ("subject.py", "np.arange(1, 8 * blocks + 1", "np.arange(8 * blocks", "no longer makes"),
        ("subject.py", '"blocks": blocks,', '"blocks": 1,', "no longer makes"),
    ],
)
def test_a_recording_of_something_else_proves_nothing(recorded, tmp_path, file, old, new, reason):
    for name in ("subject.cpp", "subject.py"):
        shutil.copy(HERE / name, tmp_path)
    (tmp_path / file).write_text((HERE / file).read_text().replace(old, new))
    status, output = recheck(recorded["none"], spec=tmp_path / "subject.py")
    assert status == 3
    assert reason in output["error"]


def test_a_port_is_checked_where_the_originals_are_absent(
    machine, originals, tmp_path, monkeypatch
):
    case = '{"dtype": "float32", "src": [1, 16], "dst": [4, 16]}'
    options = ("--sources", originals, "--recordings", tmp_path / "kept")
    assert ascdiff("run", "atvc-broadcast", "--case", case, *options)[0] == 0
    monkeypatch.delenv("ASCDIFF_SOURCES", raising=False)
    [file] = (tmp_path / "kept").iterdir()
    status, output = ascdiff("recheck", file)
    assert (status, output["recordings"][0]["detail"].split(",")[0]) == (0, "emulator")
    another_version = dict.fromkeys(recordings.load(file).originals, "0" * 64)
    assert ascdiff("recheck", edited(file, tmp_path, originals=another_version))[0] == 3


def test_a_recording_from_0_2_0_is_still_rechecked(tmp_path):
    files = {"old.json": json.dumps(FROM_0_2_0), "old.cpp": OLD_SOURCE, "spec.py": OLD_SPEC}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, output = recheck(tmp_path / "old.json", spec=tmp_path / "spec.py")
    assert (status, output["recordings"][0]["result"]) == (0, "agrees")


def test_format_1_opens_whole_however_it_was_saved(tmp_path):
    path = tmp_path / "old.json"
    path.write_text(json.dumps(FORMAT_1, indent=1), encoding="utf-8-sig", newline="\r\n")
    recording = recordings.load(path)
    assert recording.model_dump() == FORMAT_1 | {"generator": 1}
    seen = recording.observation(prepare(load_kernel(SUBJECT), recording.case))
    assert seen.outputs[0].view("int32").tolist() == [1, 2, 3, 4, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"format": recordings.FORMAT + 1}, "upgrade ascdiff"),
        ({"soc": None}, "not a recording (soc:"),
        ({"kernel": "other"}, "--spec"),
        ({"outputs": ["AAAA"]}, "damaged"),
        ({"outputs": FORMAT_1["outputs"]}, "damaged"),
        ({"outputs": []}, "damaged"),
    ],
)
def test_a_bad_recording_is_named(recorded, tmp_path, changes, words):
    path = edited(recorded["none"], tmp_path, **changes)
    status, output = recheck(path)
    assert status == 2
    assert output["error"].startswith(str(path))
    assert words in output["error"]


def test_an_infinity_in_a_case_is_recorded(tmp_path):
    recording = recordings.Recording.model_validate(FORMAT_1 | {"case": {"low": -math.inf}})
    recordings.save(recording, tmp_path)
    assert [recordings.load(file) for file in tmp_path.iterdir()] == [recording]
