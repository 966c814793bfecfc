"""`ascdiff new` for an operator's folder: a spec with only what the folder cannot say."""

import json
import keyword
import os
from pathlib import Path
from typing import cast

from ascdiff.cpp.host.definition import Definition, Parameter
from ascdiff.cpp.host.folders import operators_under
from ascdiff.operators.loading import LoadedOperator
from ascdiff.operators.meanings import role_of
from ascdiff.operators.schema import Call, members
from ascdiff.operators.seeds import Seeds
from ascdiff.operators.values import USUAL_RANGE
from ascdiff.scaffold.draft import write_new
from ascdiff.spec.kernel import Kernel
from kernels_py.core.chips import Chip


def write_operator_spec(kernel: Kernel, chip: Chip, out: Path | None) -> Path:
    """Builds the host code first, to see whether it has valid cases."""
    operator = cast(LoadedOperator, kernel.operator)
    spec = out or operator.folder.path / f"{operator.folder.name}_spec.py"
    write_new(spec, lambda: _draft(operator, chip, spec))
    return spec


def _draft(operator: LoadedOperator, chip: Chip, spec: Path) -> str:
    is_alone = len(operators_under(operator.folder.path)) == 1
    definition, seeds = operator.host(chip).definition, operator.seeds(chip)
    folder = Path(os.path.relpath(operator.folder.path, spec.resolve().parent)).as_posix()
    names = [each.name for each in definition.inputs]
    names += [each.name for each in definition.attributes]
    plain = [name for name in names if _is_variable(name)]
    parameters = ", ".join(plain + ["**others"] * (plain != names))
    function = operator.folder.name if _is_variable(operator.folder.name) else "reference"
    outputs = ", ".join(
        _text(each.name)[1:-1] for each in definition.outputs or definition.inputs[:1]
    )
    lines = [
        "import ascdiff",
        "",
        "",
        "@ascdiff.operator(",
        f"    {_text(folder if is_alone else f'{folder}::{operator.folder.name}')},",
        *(f"    {line}" for line in _arguments(definition, seeds)),
        ")",
        f"def {function}({parameters}):",
        f"    return ...  # {outputs}",
    ]
    return "\n".join(lines) + "\n"


def _arguments(definition: Definition, seeds: Seeds) -> list[str]:
    has_seeds = bool(seeds.calls)
    read = [each for each in definition.inputs if each.is_read_by_host]
    data = [each for each in definition.inputs if each not in read]
    if read:
        tensors = ", ".join(f"{_text(each.name)}: {_tensor(each)}" for each in definition.inputs)
        shapes = f'cases=[{{"inputs": {{{tensors}}}}}],'
    else:
        named = _named_shapes(seeds.calls[-1]) if has_seeds else {}
        pairs = (f"{_text(each.name)}: {named.get(each.name, '...')}" for each in data)
        shapes = f"shapes={{{', '.join(pairs)}}},"
    lines = [
        f"# Cases start from {seeds.origin}. To choose others:"
        if has_seeds
        else '# Its host refuses equal shapes. In "*batch n", equal names are equal sizes.',
        "# " * has_seeds + shapes,
    ]
    if ranged := [each for each in data if not role_of(each, definition)]:
        lines.append(
            f"# values={{{', '.join(f'{_text(each.name)}: {USUAL_RANGE}' for each in ranged)}}},"
        )
    return lines


def _named_shapes(call: Call) -> dict[str, str]:
    """A seed's, with one name for each size."""
    shapes = {name: own[0]["shape"] for name, g in call["inputs"].items() if (own := members(g))}
    sizes = dict.fromkeys(size for shape in shapes.values() for size in shape if size > 1)
    names = {size: f"n{number}" for number, size in enumerate(sizes)}
    return {
        name: _text(" ".join(names.get(size, str(size)) for size in shape))
        for name, shape in shapes.items()
    }


def _tensor(parameter: Parameter) -> str:
    values = ', "values": ...' * parameter.is_read_by_host
    tensor = f'{{"shape": ..., "dtype": {_text(parameter.dtypes[0])}{values}}}'
    return f"[{tensor}]" if parameter.kind == "list" else tensor


def _text(value: str) -> str:
    return json.dumps(value, ensure_ascii=False)


def _is_variable(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name) and name not in ("ascdiff", "others")
