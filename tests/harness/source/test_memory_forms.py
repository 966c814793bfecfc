import re
from pathlib import Path

import pytest

from support.compiled import line_marked, run_source, use_compiler

FORMS = Path(__file__).with_name("memory_forms.cpp")


@pytest.mark.parametrize(("compiler", "chip"), [("g++", "910b"), ("clang++", "950")])
def test_each_form_reaches_its_meaning(compiler, chip, monkeypatch):
    use_compiler(compiler, monkeypatch)
    expected = [int(number) for number in re.findall(r"// expect (\S+)", FORMS.read_text())]
    result = run_source(FORMS, expected, chip=chip, record=True)
    assert [finding.message for finding in result.findings] == []
    by_operator, by_pointer = (call for call in result.calls if call.name == "Mul")
    assert by_operator.site.line == line_marked(FORMS, "expect 62500")
    assert by_pointer.site.line == line_marked(FORMS, "by pointer")
