"""What a kernel says of the cores that it runs on, read from the marks that our header leaves."""

import re
from collections import defaultdict

from ascdiff.common.errors import Unsupported
from ascdiff.cpp.cpp_text import split_arguments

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


def entry_in(code: str, entry: str) -> str:
    """The definition of one function, for code that has several kernels. Empty if there is none."""
    if not (head := re.search(rf"\bvoid\s+(?:\w+::)*{re.escape(entry)}\s*\([^;]*?\)\s*\{{", code)):
        return ""
    start, depth = max(code.rfind(mark, 0, head.start()) for mark in ";}") + 1, 1
    for brace in re.compile("[{}]").finditer(code, head.end()):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return code[start : brace.end()]
    return code[start:]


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
