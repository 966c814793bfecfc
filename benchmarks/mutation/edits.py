"""Mechanical edits to C++ text: mutations that should be caught, and rewrites that should not."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

OPERATOR_SWAPS = {
    "+": "-", "-": "+", "*": "+", "/": "*", "%": "/", ">>": "<<",
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==",
    "&&": "||", "||": "&&", "+=": "-=", "*=": "+=", "/=": "*=",
}  # fmt: skip
# Nothing narrows to 32 bits, which only tensors of gigabytes could show.
NARROWER_BITS = {"64": (16, 8), "32": (16, 8), "16": (8,)}

COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|//[^\n]*|"[^"\n]*"|^#[^\n]*', re.DOTALL | re.MULTILINE)
CONSTANT = re.compile(r"(?<![\w.])(0x[0-9a-f]+|\d+)(?=U?L*\b(?!\.))")
# Spaces tell an operator from a template's bracket or a pointer's star.
OPERATOR = re.compile(r"(?<= )(" + "|".join(map(re.escape, OPERATOR_SWAPS)) + r")(?= )")
DECLARED_INTEGER = re.compile(r"\b(u?int)(64|32|16)_t(?= \w+ [=;]| \w+[,;)])")
CALL_OR_ASSIGNMENT = re.compile(
    r"(?<=[;{}]\n)[ \n]*(?P<statement>(?!return)[\w:.>\-]+(<[^;=\n]*>)?"
    r"(\(|(\[[^;\n]*\])? [-+*/]?= |\+\+)[^;\n]*;)(?= *$)",
    re.MULTILINE,
)
FLAG_PAIR = re.compile(r"(AscendC::)?SetFlag<[^;]*;\s*(AscendC::)?WaitFlag<[^;]*;")


@dataclass(frozen=True)
class Mutation:
    start: int
    end: int
    replacement: str
    change: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.replacement + text[self.end :]

    def name(self, text: str) -> str:
        """Line, column and change, which identify it without quoting the vendor's code."""
        line = text.count("\n", 0, self.start) + 1
        column = self.start - text.rfind("\n", 0, self.start)
        return f"{line}:{column} {self.change}"


def _swap(match: re.Match[str], replacement: str) -> Mutation:
    return Mutation(*match.span(), replacement, f"{match[0]} to {replacement}")


def constants(code: str) -> Iterator[Mutation]:
    for match in CONSTANT.finditer(code):
        yield _swap(match, str(int(match[0], 0) + 1))


def operators(code: str) -> Iterator[Mutation]:
    for match in OPERATOR.finditer(code):
        yield _swap(match, OPERATOR_SWAPS[match[0]])


def statements(code: str) -> Iterator[Mutation]:
    for match in CALL_OR_ASSIGNMENT.finditer(re.sub(r"(?<=[;{}])( +)\n", r"\n\1", code)):
        yield Mutation(*match.span("statement"), "", "statement dropped")


def flag_pairs(code: str) -> Iterator[Mutation]:
    for match in FLAG_PAIR.finditer(code):
        yield Mutation(*match.span(), "\n", "flag pair dropped")


def narrowed_types(code: str) -> Iterator[Mutation]:
    for match in DECLARED_INTEGER.finditer(code):
        for bits in NARROWER_BITS[match[2]]:
            yield _swap(match, f"{match[1]}{bits}_t")


KINDS: dict[str, Callable[[str], Iterator[Mutation]]] = {
    "constant": constants,
    "operator": operators,
    "statement": statements,
    "flag pair": flag_pairs,
    "narrowed type": narrowed_types,
}


def shuffled_mutations(text: str, seed: int) -> Iterator[tuple[str, Mutation]]:
    """Every mutation with its kind, in a seeded order in which the kinds take turns."""
    code = COMMENT_OR_STRING.sub(lambda match: re.sub(r"[^\n]", " ", match[0]), text)
    generator = random.Random(seed)
    piles = [[(kind, mutation) for mutation in find(code)] for kind, find in KINDS.items()]
    for pile in piles:
        generator.shuffle(pile)
    for turn in zip_longest(*piles):
        yield from filter(None, turn)


HARMLESS_REWRITES = (
    (r"\bi\b", "position"),
    (r"\b(\w+)\+\+\) \{", r"++\1) {"),
    (r"\b(\w+) \+= ([^;]+);", r"\1 = \1 + (\2);"),
    (r"\(([\w.]+) (==|!=) (\d+)\)", r"(\3 \2 \1)"),
    (r"\b(for|while) \(([^;\n]*; )?(\w+) < (\w+)(?=[;)])", r"\1 (\2\4 > \3"),
    (r"(?:AscendC::)?PipeBarrier<PIPE_V>\(\);", r"\g<0> \g<0>"),
    (r";\n", ";  // moved down a line\n\n"),
    (r"\n", "\r\n"),
)


def rewritten(text: str) -> str:
    """The same program after a renaming, reordered operands, spare barriers and a new layout."""
    for pattern, replacement in HARMLESS_REWRITES:
        text = re.sub(pattern, replacement, text)
    return text
