import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ascdiff.findings.finding import Sighting
from ascdiff.report.command import reproduce
from ascdiff.report.terminal import plain
from support.sample_findings import SOURCE, finding, race

RACE = """\
scale.cpp:5: error[race]: pipe V reads bytes that pipe MTE2 may still be writing
 5 | Adds(tile, tile, 1.0f, count);
   | ^^^^ in Process, core 0, pipe V
scale.cpp:3: note: the earlier write
 3 | DataCopy(tile, x[offset], count);
   | ^^^^^^^^ in Process, core 0, pipe MTE2
   = call:    Adds(tile)
   = buffer:  tile, byte 1,024
   = case:    {"n": 9}
   = seen:    scale on the source back end, chip 910b
   = rerun:   ascdiff run spec.py::scale --case '{"n": 9}' --backend source"""


def test_a_race_reads_like_a_compiler_error_with_both_sides(source):
    assert plain(race(source)) == RACE


@pytest.mark.parametrize(
    "saved",
    [
        SOURCE.replace("\n", "\r\n").encode("utf-8-sig"),
        SOURCE.replace("{", "{  // 处理\f").encode("gbk"),
    ],
    ids=["crlf-bom", "gbk-form-feed"],
)
def test_the_same_lines_are_quoted_however_the_source_was_saved(source, saved):
    source.write_bytes(saved)
    assert plain(race(source)) == RACE


def test_a_source_that_is_gone_leaves_the_calls(source):
    source.unlink()
    text = plain(race(source))
    assert text.startswith("scale.cpp:5: error[race]")
    assert "DataCopy(tile)" in text


def test_a_known_defect_is_no_error():
    text = plain(finding(known=True, defect="short-tail"))
    assert text.startswith("scale: known[bounds]: the read ends")
    assert "defect:  short-tail" in text


def test_other_sightings_say_only_how_they_differ(source):
    places = [("source", str(source), 5), ("source", None, None), ("emulator", "port.py", 9)]
    also = [
        Sighting(check="unwritten", message="", backend=backend, file=file, line=line)
        for backend, file, line in places
    ]
    assert re.findall(r"also: +(.*)", plain(race(source, also=also))) == [
        "unwritten",
        "unwritten on emulator at port.py:9",
    ]


def test_users_text_cannot_steer_the_terminal(source):
    source.write_text(SOURCE.replace("Adds(", "\x1b[2JAdds(\u202e"))
    text = plain(race(source, message="[bold]\x1b]0;title\x07", buffer="\rtile"))
    assert "[bold]" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a shell")
@settings(max_examples=25)
@given(st.text("a '\"$`\\;\n*(名", min_size=1), st.text())
def test_a_shell_passes_on_the_spec_and_the_case_unchanged(name, value):
    command = reproduce(finding(spec=f"{name}.py::k", case={"label": value}))
    echo = "ascdiff() { printf '%s\\0' \"$@\"; }; "
    printed = subprocess.run(["sh", "-c", echo + command], capture_output=True, check=True).stdout
    _, spec, _, case, *_ = printed.decode().split("\0")
    assert (spec, json.loads(case)) == (f"{name}.py::k", {"label": value})


@pytest.mark.parametrize(
    ("changes", "ending"),
    [
        ({"backend": "emulator"}, "}' --backend emulator"),
        ({"backend": "source"}, "}' --backend source --sources /vendor"),
        ({"check": "divergence"}, "}' --sources /vendor"),
        ({"backend": "npu", "verdict": "the kernel is wrong"}, "}' --sources /vendor"),
    ],
)
def test_the_command_runs_the_back_ends_that_the_finding_needs(changes, ending):
    assert reproduce(finding(**changes), Path("/vendor")).endswith(ending)


def test_a_spec_is_never_taken_for_an_option():
    assert " ./-j.py::k " in reproduce(finding(spec=f"{Path.cwd()}/-j.py::k"))
