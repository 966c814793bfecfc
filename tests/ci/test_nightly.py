import os
import re
import subprocess
import sysconfig
from xml.etree import ElementTree

import pytest

from support.toy_port import write_spec


@pytest.fixture
def night(repository, tmp_path):
    def night(*arguments, **settings):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("ASCDIFF_")}
        environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
        return subprocess.run(
            ["bash", repository / "ci/nightly.sh", *arguments, "--max-examples", "5"],
            cwd=tmp_path,
            env=environment | {"ASCDIFF_JOBS": "1"} | settings,
            capture_output=True,
            text=True,
        )

    return night


def test_only_a_night_with_something_new_fails_and_each_has_its_own_seed(night, tmp_path):
    out = tmp_path / ".ascdiff/nightly"
    seeds = set()
    for fault, new in [(None, 0), ("bounds", 1)]:
        result = night(write_spec(tmp_path / "my spec.py", fault), ASCDIFF_BACKENDS="emulator")
        assert result.returncode == new, result.stderr
        seed = re.match(r"seed: (\d+)\n", result.stdout)[1]
        assert f"<code>{seed}</code>" in (out / "report.html").read_text(encoding="utf-8")
        assert ElementTree.parse(out / "junit.xml").getroot().get("failures") == str(new)
        assert len(list(out.glob("fixtures/*.json"))) == new
        seeds.add(seed)
    assert len(seeds) == 2
    assert any(path.is_file() for path in (out / "database").rglob("*"))


def test_missing_originals_fail_the_night(night):
    # A workflow passes a variable that is not set as an empty one.
    result = night("concat", ASCDIFF_BACKENDS="", ASCDIFF_SOURCES="")
    assert result.returncode == 3
    assert "source" in result.stderr
