import re
from pathlib import Path

import pytest

from support.compiled import assert_gives, line_marked, run_source, use_compiler

MEMORY = Path(__file__).with_name("memory_forms.cpp")
REGISTERS = Path(__file__).with_name("register_forms.cpp")


def expected_in(source):
    return [int(number) for number in re.findall(r"// expect (\S+)", source.read_text())]


@pytest.mark.parametrize(("compiler", "chip"), [("g++", "910b"), ("clang++", "950")])
def test_each_memory_form_reaches_its_meaning(compiler, chip, monkeypatch):
    use_compiler(compiler, monkeypatch)
    result = run_source(MEMORY, expected_in(MEMORY), chip=chip, record=True)
    assert [finding.message for finding in result.findings] == []
    by_operator, by_pointer = (call for call in result.calls if call.name == "Mul")
    assert by_operator.site.line == line_marked(MEMORY, "expect 62500")
    assert by_pointer.site.line == line_marked(MEMORY, "by pointer")


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_each_register_form_reaches_its_meaning(compiler, monkeypatch):
    use_compiler(compiler, monkeypatch)
    assert_gives(REGISTERS, expected_in(REGISTERS), chip="950")
