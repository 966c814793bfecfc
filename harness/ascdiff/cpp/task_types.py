"""What a kernel says of the cores that it runs on, read from the marks that our header leaves."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ascdiff.common.errors import Unsupported
from ascdiff.cpp.cpp_text import split_arguments

_BRACE = re.compile("[{}]")
_FACT = re.compile(r'"ascdiff " "(\w+)" ": "\s*(?:^#.*\s*)*"((?:\\.|[^"\\])*)"', re.MULTILINE)


def facts_in(code: str) -> defaultdict[str, list[str]]:
    """What each `ASCDIFF_FACT` of preprocessed code says, by its kind."""
    facts = defaultdict(list)
    for kind, text in _FACT.findall(code):
        facts[kind].append(re.sub(r"\\(.)", r"\1", text))
    return facts


def task_type_of(kernel: str, code: str, entry: str, key: int) -> str | None:
    """The KERNEL_TYPE_* that it states for this key, or else its entry's "__vector__"."""
    task_type = _stated(facts_in(code), key, "__vector__" if _is_vector(code, entry) else None)
    if task_type and "AIC" in task_type.replace("AICORE", ""):
        raise Unsupported.naming(kernel, [f"{task_type} (cube cores)"])
    return task_type


def definitions_of(code: str, entry: str) -> Iterator[tuple[int, str]]:
    """For code that has several kernels: each function of that name, and where the name is."""
    for head in re.finditer(rf"\bvoid\s+(?:\w+::)*{re.escape(entry)}\b[^;]*?\)\s*\{{", code):
        start, depth = max(code.rfind(mark, 0, head.start()) for mark in ";}") + 1, 1
        for brace in _BRACE.finditer(code, head.end()):
            depth += 1 if brace[0] == "{" else -1
            if not depth:
                yield head.start(), code[start : brace.end()]
                break


def entry_in(code: str, entry: str) -> str:
    """The first such function. Empty if there is none."""
    return next((text for _, text in definitions_of(code, entry)), "")


def _is_vector(code: str, entry: str) -> bool:
    return bool(re.search(rf'"ascdiff " "vector"[^;{{}}]*?\b{entry}\s*\(', code))


def _stated(facts: defaultdict[str, list[str]], key: int, qualifier: str | None) -> str | None:
    for keyed in facts["keyed_task"]:
        number, task = split_arguments(keyed)
        if number.rstrip("uUlL") == str(key):
            return task
    for cube, vector in map(split_arguments, [] if qualifier else facts["mix"]):
        return "KERNEL_TYPE_MIX_AIV_1_0" if cube == "0" else f"KERNEL_TYPE_MIX_AIC_{cube}_{vector}"
    return next(iter(facts["task"]), qualifier)
