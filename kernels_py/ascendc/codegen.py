"""Writes all the Python that is generated at run time.

A kernel makes millions of calls. Generated functions have named parameters, and their constants
are worked out in advance, so they are faster than one general function that takes `*arguments`.

`entry_point` writes the function that a port calls. For a meaning `(core, dst, a, b, *extent)`:

    def issue(argument0, argument1, argument2, *rest):
        run = running.run
        run.step = step = run.step + 1
        if step > run.observe_after:
            result = observed((argument0, argument1, argument2, *rest, ))
        elif rest:
            result = meaning(running.core, argument0, argument1, argument2, *rest, )
        else:
            result = meaning(running.core, argument0, argument1, argument2, )
        return result

`decoder` writes the function that makes the call of one line of a compiled kernel, from the
numbers in its record. For `Reg::Abs(dst, src, mask)`, where `constant0` is the element type:

    def decode(word0, word1, word2):
        run = running.run
        run.step = step = run.step + 1
        if step > run.observe_after:
            result0 = observed((constant0, registers[word1], registers[word2], ))
        else:
            result0 = meaning(running.core, constant0, registers[word1], registers[word2], )
        registers[word0] = result0
        if isinstance(result0, Value): result0.holder = word0

`caller` writes the same call for a batch, which finds the values and counts the steps itself:

    def call(core, word1, word2):
        return meaning(core, constant0, word1, word2, )
"""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from types import CodeType, FunctionType
from typing import Any, Literal, NamedTuple, TypeAlias

from kernels_py.core.registers import Value
from kernels_py.machine import running


class Definition(NamedTuple):
    """The two ways to run a call of the API."""

    meaning: Callable[..., Any]
    """Takes the core, then the arguments."""
    observed: Callable[[tuple[Any, ...]], Any]
    """Takes the arguments as a tuple. It also records the call, and checks the step budget."""


WordKind: TypeAlias = Literal["signed", "large", "bool", "register"]


class Word(NamedTuple):
    """One of a record's numbers, which arrive as signed 64-bit integers."""

    position: int
    kind: WordKind = "signed"
    """A "large" one is 2**63 or more. A "register" is the address of a register variable."""


class Constant(NamedTuple):
    value: object


class Items(NamedTuple):
    """A tuple."""

    items: Sequence["Expression"]


class Apply(NamedTuple):
    function: Callable[..., Any]
    arguments: Sequence["Expression"]


Expression: TypeAlias = Word | Constant | Items | Apply


class Record(NamedTuple):
    """What the records of one call site hold."""

    word_count: int
    arguments: Sequence[Expression]
    destinations: Sequence[Word]
    """The addresses of the register variables that take the results."""
    reply: Callable[[Any], object] | None
    """Converts the result, if the kernel waits for one."""


_WORD_SOURCE: dict[WordKind, str] = {
    "signed": "word{}",
    "large": "word{} + 2**64",
    "bool": "word{} != 0",
    "register": "registers[word{}]",
}


def entry_point(definition: Definition) -> Callable[..., Any]:
    """A function that counts a step, then runs the call on the running core."""
    meaning = definition.meaning
    optional = len(meaning.__defaults__ or ())
    takes_more = bool(optional or meaning.__code__.co_flags & inspect.CO_VARARGS)
    code = _entry_code(meaning.__code__.co_argcount - optional - 1, takes_more)
    # Each call gets its own copy of the code, which Python then specialises for one meaning.
    return FunctionType(code.replace(), _globals_of(definition))


def decoder(
    target: Definition | Callable[..., Any], record: Record, registers: dict[int, Any]
) -> Callable[..., Any]:
    """A function that takes a record's numbers and calls `target`.

    Only a `Definition` counts as a step. `registers` has what the kernel's register variables
    hold, by their addresses.
    """
    constants = _Constants()
    named = constants.named
    arguments = _listed(record.arguments, named, _WORD_SOURCE)
    slots = {f"result{n}": f"word{word.position}" for n, word in enumerate(record.destinations)}
    results = ", ".join(slots) or "result"
    scope: dict[str, Any] = {"Value": Value, "registers": registers}
    if isinstance(target, Definition):
        scope |= _globals_of(target)
        body = _step(results, arguments)
    else:
        body = [f"{results} = {named(target)}({arguments})"]
    for result, address in slots.items():
        body.append(f"registers[{address}] = {result}")
        body.append(f"if isinstance({result}, Value): {result}.holder = {address}")
    if record.reply:
        body.append(f"return {named(record.reply)}(result)")
    parameters = [f"word{position}" for position in range(record.word_count)]
    return FunctionType(_compiled("decode", parameters, body), scope | constants)


def caller(meaning: Callable[..., Any], record: Record) -> Callable[..., Any]:
    """A function that takes a core and the numbers of a record's arguments, and calls `meaning`.

    For the address of a register variable it takes the value.
    """
    constants = _Constants()
    arguments = _listed(record.arguments, constants.named, {**_WORD_SOURCE, "register": "word{}"})
    words = [f"word{word.position}" for each in record.arguments for word in words_in(each)]
    code = _compiled("call", ["core", *words], [f"return meaning(core, {arguments})"])
    return FunctionType(code, {"meaning": meaning, **constants})


def words_in(expression: Expression) -> Iterator[Word]:
    match expression:
        case Word():
            yield expression
        case Items(parts) | Apply(_, parts):
            for part in parts:
                yield from words_in(part)


class _Constants(dict[str, object]):
    def named(self, value: object) -> str:
        name = f"constant{len(self)}"
        self[name] = value
        return name


@cache
def _entry_code(required: int, takes_more: bool) -> CodeType:
    names = [f"argument{position}" for position in range(required)]
    body = _step("result", "".join(f"{name}, " for name in names), takes_more)
    return _compiled("issue", names + ["*rest"] * takes_more, [*body, "return result"])


def _step(results: str, arguments: str, takes_more: bool = False) -> list[str]:
    """Lines that count a step and make the call. They need the names of `_globals_of`."""
    with_rest = arguments + "*rest, " * takes_more
    lines = [
        "run = running.run",
        "run.step = step = run.step + 1",
        "if step > run.observe_after:",
        f"    {results} = observed(({with_rest}))",
    ]
    if takes_more:
        # A call with a star is slow, even when there is nothing to unpack.
        lines += ["elif rest:", f"    {results} = meaning(running.core, {with_rest})"]
    return [*lines, "else:", f"    {results} = meaning(running.core, {arguments})"]


def _globals_of(definition: Definition) -> dict[str, Any]:
    return {"running": running, "meaning": definition.meaning, "observed": definition.observed}


def _listed(
    expressions: Sequence[Expression], named: Callable[[object], str], words: Mapping[WordKind, str]
) -> str:
    """With a comma after each, so that brackets round a single one make a tuple."""
    return "".join(f"{_source(each, named, words)}, " for each in expressions)


def _source(
    expression: Expression, named: Callable[[object], str], words: Mapping[WordKind, str]
) -> str:
    match expression:
        case Word(position, kind):
            return words[kind].format(position)
        case Constant(value):
            return named(value)
        case Items(items):
            return f"({_listed(items, named, words)})"
        case Apply(function, arguments):
            return f"{named(function)}({_listed(arguments, named, words)})"


def _compiled(name: str, parameters: Sequence[str], body: Sequence[str]) -> CodeType:
    source = "\n    ".join([f"def {name}({', '.join(parameters)}):", *body])
    scope: dict[str, Any] = {}
    # Under this file's name, its frames are skipped in the search for the kernel's own line.
    exec(compile(source, __file__, "exec"), scope)
    code: CodeType = scope[name].__code__
    return code
