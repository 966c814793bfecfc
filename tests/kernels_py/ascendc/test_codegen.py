import textwrap

import pytest

from kernels_py.ascendc import codegen
from kernels_py.ascendc.codegen import Apply, Constant, Definition, Items, Record, Word
from kernels_py.core.dtypes import F32


def example(name):
    """The code of the function of that name in the module's docstring."""
    paragraph = next(each for each in codegen.__doc__.split("\n\n") if f"def {name}(" in each)
    scope = {}
    exec(textwrap.dedent(paragraph), scope)
    return scope[name].__code__


def test_the_examples_in_the_docstring_are_what_is_generated():
    definition = Definition(lambda core, dst, a, b, *extent: None, observed=print)
    arguments = [Constant(F32), Word(1, "register"), Word(2, "register")]
    decoder = codegen.decoder(definition, Record(3, arguments, [Word(0)], None), {})
    for function in (codegen.entry_point(definition), decoder):
        code, shown = function.__code__, example(function.__name__)
        for part in ("co_code", "co_names", "co_varnames"):
            assert getattr(code, part) == getattr(shown, part)


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        (Word(0), -1),
        (Word(0, "large"), 2**64 - 1),
        (Word(0, "bool"), True),
        (Word(0, "register"), "held"),
        (Items([Constant("one")]), ("one",)),
        (Apply(abs, [Word(0)]), 1),
    ],
)
def test_a_decoder_turns_numbers_into_arguments(argument, expected):
    record = Record(1, [argument], [], reply=repr)
    assert codegen.decoder(lambda given: given, record, {-1: "held"})(-1) == repr(expected)
