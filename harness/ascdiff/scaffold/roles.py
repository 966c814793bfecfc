"""What a spec must pass for each of an entry's parameters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ascdiff.common.errors import BadInput
from ascdiff.cpp import dwarf
from ascdiff.cpp.build import Build
from ascdiff.cpp.preprocessor import users_code
from ascdiff.cpp.signature import Parameter, function_name
from ascdiff.cpp.struct_layouts import Shape, own_structs, tiling_structs
from ascdiff.scaffold.definition import Tensor
from ascdiff.scaffold.flow import Flow, Use
from ascdiff.scaffold.functions import functions_in
from ascdiff.scaffold.linked import Linked

Role = Literal["input", "output", "updated", "workspace", "value"]
"""An updated tensor is read and written. A value is a number, or a struct however it is passed."""

_OUTPUT = re.compile(r"(?:^|_)(?:out|output\d*|dst|dest|res|result)(?:_|\d|$)")
_WORKSPACE = re.compile(r"work_?space")
_TILING = re.compile(r"til+ing", re.IGNORECASE)


@dataclass(frozen=True)
class Argument:
    name: str
    role: Role
    type: str = ""
    dtype: str | None = None
    """Of a tensor, if it is known."""
    shape: Shape | None = None
    """Of a value, if it is known."""
    is_guess: bool = False
    """Whether only its name or its place suggests its role."""
    is_list: bool = False
    is_optional: bool = False
    in_place: str | None = None
    is_written: bool = False
    """Whether a store to it was found, whatever its role."""

    @property
    def is_tensor(self) -> bool:
        return self.role in ("input", "output", "updated")


def arguments_of(built: Build, declared: Sequence[Tensor]) -> tuple[list[Argument], bool]:
    """With whether they follow the operator convention. `declared` are from its definition."""
    signature = built.binder.signature
    assert signature is not None
    parameters, name = signature.parameters, function_name(signature.entry)
    entries = list(dwarf.entries_of(built.library))
    code = "".join(part for _, part in users_code(built.text))
    flow = Flow(functions_in(code), Linked(entries))
    named = tiling_structs(entries)
    tilings, others = named["read"] or named["registered"], own_structs(entries, code)
    arguments = []
    for position, parameter in enumerate(parameters):
        if parameter.passing == "reference":
            raise BadInput(f"{parameter} is a reference, which a launch cannot pass: {signature}")
        argument = _argument(parameter, flow.use_of(name, parameter.name), tilings, others)
        arguments.append(replace(argument, name=parameter.name or f"argument{position}"))

    only_addresses = all(each.passing == "pointer" for each in parameters)
    if only_addresses and declared and len(declared) == len(parameters) - 2:
        tensors = _declared(declared, arguments)
        tiling = Argument("tiling", "value", shape=arguments[-1].shape or next(iter(tilings), None))
        return [*tensors, Argument("workspace", "workspace"), tiling], True
    if only_addresses and len(arguments) > 2 and arguments[-1].role == "value":
        # Whatever its name, an unused address before the tiling is the workspace.
        before = arguments[-2]
        if before.is_guess and before.role == "input" and parameters[-2].shape is None:
            arguments[-2] = Argument(before.name, "workspace", before.type)
    arguments = _with_an_output(arguments, str(signature))
    roles = " ".join(each.role for each in arguments)
    in_order = re.fullmatch(r"(input )*(output |updated )+workspace value", roles)
    return arguments, only_addresses and bool(in_order)


def _argument(
    parameter: Parameter, use: Use, tilings: Sequence[Shape], others: Sequence[Shape]
) -> Argument:
    value = Argument(parameter.name, "value", parameter.type, shape=parameter.shape)
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", parameter.name).lower()
    is_written = "written" in use.marks and not parameter.type.startswith("const ")
    is_written = is_written and not (_TILING.search(words) and use.casts)
    is_struct = "fields" in (parameter.shape or {})
    if parameter.passing == "value" or (is_struct and (_TILING.search(words) or not is_written)):
        return value
    is_scratch = "scratch" in words and use.marks != {"read"}
    if "workspace" in use.marks or _WORKSPACE.search(words) or is_scratch:
        return Argument(parameter.name, "workspace", parameter.type)
    if parameter.shape is None and not is_written:
        # The tilings come first, since a cast may be in the branch of another key.
        cast_to = [
            each
            for structs in (tilings, others)
            for name in use.casts
            for each in structs
            if each.get("name", "").partition("<")[0] == name
        ]
        if cast_to:
            return replace(value, shape=cast_to[0])
        if _TILING.search(words):
            # It may be copied word by word into a struct that it is never cast to.
            likely = [*tilings, *(each for each in others if _TILING.search(each["name"]))]
            if likely or not use.dtype:
                return replace(value, shape=next(iter(likely), None))
    is_guess = not (use.marks & {"read", "written"} or parameter.type.startswith("const "))
    role: Role = "output" if is_written or (is_guess and _OUTPUT.search(words)) else "input"
    return Argument(
        parameter.name,
        "updated" if is_written and "read" in use.marks else role,
        parameter.type,
        use.dtype if parameter.dtype is None else parameter.dtype.name,
        is_guess=is_guess,
        is_written=is_written,
        is_list="list" in use.marks,
    )


def _declared(tensors: Sequence[Tensor], seen: Sequence[Argument]) -> list[Argument]:
    """With the set of dtypes that is nearest to what the code of this tiling key uses."""

    def fit(dtypes: Sequence[str | None]) -> tuple[int, int]:
        same = sum(dtype == each.dtype for dtype, each in zip(dtypes, seen, strict=False))
        return -dtypes.count(None), same

    best = max(zip(*(each.dtypes for each in tensors), strict=True), key=fit)
    return [
        Argument(
            tensor.name,
            "output" if tensor.is_output else "input",
            dtype=dtype or each.dtype,
            is_list=tensor.is_list,
            is_optional=tensor.is_optional,
            in_place=tensor.in_place,
            is_written=each.is_written,
        )
        for tensor, dtype, each in zip(tensors, best, seen, strict=False)
    ]


def _with_an_output(arguments: list[Argument], signature: str) -> list[Argument]:
    """A launch needs one, so the last tensor serves if no store was found."""
    if any(each.role in ("output", "updated") for each in arguments):
        return arguments
    tensors = [each for each in arguments if each.is_tensor and not each.type.startswith("const ")]
    if not tensors:
        raise BadInput(f"{signature} takes no tensor to write to, so nothing could be compared")
    last = ([each for each in tensors if each.is_guess] or tensors)[-1]
    return [replace(e, role="output", is_guess=True) if e is last else e for e in arguments]
