import re
import runpy

import pytest

from kernels_py.ascendc.registry import CALLS


@pytest.mark.parametrize("name", ["api.md", "emulator.md"])
def test_the_tables_are_current(repository, name):
    page = (repository / "docs" / name).read_text("utf-8")
    filled_in = runpy.run_path(str(repository / "docs" / "tables.py"))["filled_in"]
    assert filled_in(page) == page, "run `python docs/tables.py`"


def test_the_header_forwards_only_calls_that_exist(repository):
    headers = (repository / "harness" / "ascdiff" / "cpp" / "include").rglob("*.h")
    text = "\n".join(re.sub("//.*", "", each.read_text("utf-8")) for each in headers)
    forwarded = set(re.findall(r'\bat, "([\w:<>]+)"[,)]', text))
    assert len(forwarded) > 50
    assert {name for name in forwarded - CALLS.keys() if not name.startswith("ascdiff::")} == set()
