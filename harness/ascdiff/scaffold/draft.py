"""The text of a new spec."""

import json
import keyword
import os
from pathlib import Path

from ascdiff.common.errors import BadInput
from ascdiff.scaffold.outline import Outline, outline
from ascdiff.scaffold.tensors import Tensor

_TAKEN = {"ascdiff", "cores", "data", "n", "st"}


def write_spec(source: Path, spec: Path, entry: str | None = None) -> None:
    text = draft(outline(source, entry), os.path.relpath(source.resolve(), spec.resolve().parent))
    try:
        spec.parent.mkdir(parents=True, exist_ok=True)
        with spec.open("x", encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
    except FileExistsError as error:
        raise BadInput(f"{error.filename} exists already; name another file with --out") from None
    except OSError as error:
        raise BadInput(f"{spec}: {error.strerror}") from None


def draft(kernel: Outline, source: str) -> str:
    """Everything from the user's files goes in as a checked identifier or a string literal."""
    taken = set(_TAKEN)
    variables = {tensor: _variable(tensor.name, taken) for tensor in kernel.tensors}
    function = _variable(kernel.entry, {"ascdiff", "st"})

    def tensors(outputs: bool) -> str:
        return _dict({t.name: name for t, name in variables.items() if t.is_output is outputs})

    arguments = [f"inputs={tensors(False)},", f"expect={tensors(True)},", _tiling(kernel)]
    # The build defines each tensor's own macro from its dtype.
    implied = {f"DTYPE_{tensor.name.upper()}" for tensor in kernel.tensors}
    if macros := {name: "..." for name in kernel.dtype_macros if name not in implied}:
        arguments.append(f"defines={_dict(macros)},")
    if kernel.tiling_keys:
        arguments.append(f"tiling_key={kernel.tiling_keys[0]},  # One of {kernel.tiling_keys}.")
    lines = [
        "from hypothesis import strategies as st",
        "",
        "import ascdiff",
        "",
        "",
        "@ascdiff.kernel(",
        f"    source={_literal(source)},",
        f"    entry={_literal(kernel.entry)},",
        f'    chip="{"950" if kernel.for_950 else "910b"}",',
        '    cases={"n": ascdiff.sizes(max_value=100_000), "cores": st.integers(1, 48)},',
        ")",
        f"def {function}(data, n, cores):",
        "    # Check the shapes, the dtypes, and which tensors are inputs and which are outputs.",
        *(f"    {name} = {_value(tensor)}" for tensor, name in variables.items()),
        '    raise NotImplementedError("fill in each `...`, then delete this line")',
        "    return ascdiff.Launch(",
        *(f"        {line}" for argument in arguments for line in argument.split("\n")),
        "        cores=cores,",
        "    )",
    ]
    return "\n".join(lines) + "\n"


def _value(tensor: Tensor) -> str:
    if tensor.is_output:
        kind = "a list of arrays" if tensor.is_list else "an array"
        return f"...  # What the kernel must store: {kind} of {tensor.dtype}."
    value = f'data.tensor(n, "{tensor.dtype}")'
    value = f"[{value}]" if tensor.is_list else value
    return f"{value}  # Or None." if tensor.is_optional else value


def _tiling(kernel: Outline) -> str:
    if kernel.tiling is None:
        return "tiling=...,  # A dict of the tiling struct's fields, or its bytes."
    fields = {name: "[...]" if is_array else "..." for name, is_array in kernel.tiling.items()}
    return f"tiling={_dict(fields)},"


def _dict(items: dict[str, str]) -> str:
    pairs = [f"{_literal(key)}: {value}" for key, value in items.items()]
    one_line = "{" + ", ".join(pairs) + "}"
    return one_line if len(one_line) < 80 else "{\n" + "".join(f"    {p},\n" for p in pairs) + "}"


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _variable(name: str, taken: set[str]) -> str:
    name = name if name.isidentifier() else f"_{name}"
    while keyword.iskeyword(name) or name in taken:
        name += "_"
    taken.add(name)
    return name
