import re
from pathlib import Path

import pytest

from support.compiled import assert_gives, use_compiler

FORMS = Path(__file__).with_name("register_forms.cpp")


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_each_form_reaches_its_meaning(compiler, monkeypatch):
    use_compiler(compiler, monkeypatch)
    expected = [int(number) for number in re.findall(r"// expect (\S+)", FORMS.read_text())]
    assert_gives(FORMS, expected, chip="950")
