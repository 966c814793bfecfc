"""The text of a new spec."""

import json
import keyword
import os
from pathlib import Path

from ascdiff.errors import BadInput
from ascdiff.scaffold.outline import Outline, outline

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
    inputs, outputs = kernel.tensors[: kernel.outputs_from], kernel.tensors[kernel.outputs_from :]
    taken = set(_TAKEN)
    function = _variable(kernel.entry, taken)
    variables = {name: _variable(name, taken) for name in kernel.tensors}

    def tensors(names: list[str]) -> str:
        return _dict({name: variables[name] for name in names})

    arguments = [f"inputs={tensors(inputs)},", f"expect={tensors(outputs)},", _tiling(kernel)]
    if kernel.dtype_macros:
        dtypes = dict.fromkeys(kernel.dtype_macros, '"float32"')
        arguments.append(f"defines={_dict(dtypes)},")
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
        f'    chip="{"950" if kernel.uses_registers else "910b"}",',
        '    cases={"n": ascdiff.sizes(max_value=100_000), "cores": st.integers(1, 48)},',
        ")",
        f"def {function}(data, n, cores):",
        "    # Check the shapes, the dtypes, and which tensors are inputs and which are outputs.",
        *(f'    {variables[name]} = data.tensor(n, "float32")' for name in inputs),
        *(f"    {variables[name]} = ...  # What the kernel must store." for name in outputs),
        '    raise NotImplementedError("fill in each `...`, then delete this line")',
        "    return ascdiff.Launch(",
        *(f"        {line}" for argument in arguments for line in argument.split("\n")),
        "        cores=cores,",
        "    )",
    ]
    return "\n".join(lines) + "\n"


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
