"""From what a definition's constructor said to its meaning on one chip."""

import re
from itertools import islice, product
from typing import Any, Literal, TypeAlias

import numpy as np

from ascdiff.common.errors import BadInput
from ascdiff.cpp.host.definition import Attribute, Definition, Parameter
from ascdiff.cpp.host.documents import Documents
from ascdiff.cpp.host.folders import OperatorFolder
from ascdiff.cpp.host.wire import dtype_name
from kernels_py.core.chips import ASCEND_910B, ASCEND_950, CHIPS, Chip

Description: TypeAlias = dict[str, Any]
"""What `describe` in driver/server.cpp writes."""
_Facts: TypeAlias = dict[str, Any]

_SOCS = {ASCEND_910B: r"ascend910(b.*|_93.*)", ASCEND_950: r"ascend(950|910_95).*"}
_REQUIRED = 2
_KINDS: dict[int | None, Literal["required", "optional", "list"]] = {1: "optional", 3: "list"}
_MOST_ROWS = 100_000


def chip_of(soc: str) -> Chip | None:
    return next(
        (chip for chip, pattern in _SOCS.items() if re.fullmatch(pattern, soc.lower())), None
    )


def chips_in(description: Description) -> tuple[Chip, ...]:
    configured = set(map(chip_of, description["definition"]["configs"]))
    return tuple(chip for chip in CHIPS.values() if chip in configured)


def _config(said: _Facts, name: str, chip: Chip | None) -> Any:
    if chip is None:
        return {"inputs": [], "outputs": [], "settings": {}}
    socs = [soc for soc in said["configs"] if chip_of(soc) is chip]
    if not socs:
        others = ", ".join(said["configs"]) or "none"
        raise BadInput(f"{name} has no AddConfig for the {chip.name}; it has {others}")
    return said["configs"][min(socs, key=lambda soc: (soc != f"ascend{chip.name}", soc))]


def definition_in(
    description: Description, folder: OperatorFolder, chip: Chip | None
) -> Definition:
    """With no chip, it is what the definition says before any AddConfig."""
    said, name = description["definition"], folder.type_name
    config = _config(said, name, chip)
    inputs, outputs = (
        _merged(said["general"][side], config[side]) for side in ("inputs", "outputs")
    )
    for index in set(description["read_inputs"]) & set(range(len(inputs))):
        inputs[index]["is_read"] = True
    for index in set(description["outputs_shaped_by_kernel"]) & set(range(len(outputs))):
        outputs[index]["is_shaped_by_kernel"] = True
    documents = Documents(folder.path)
    for side, is_output in ((inputs, False), (outputs, True)):
        for facts in side:
            facts["remark"] = documents.remark_on(facts["name"], is_output)
    parameters = _in_rows(name, inputs + outputs)
    return Definition(
        name,
        tuple(parameters[: len(inputs)]),
        tuple(parameters[len(inputs) :]),
        tuple(_attribute(name, facts) for facts in said["attributes"]),
        config["settings"].get("opFile.value"),
        config["settings"].get("opInterface.value"),
        documents.readme,
        documents.is_internal,
    )


def _merged(general: list[_Facts], own: list[_Facts]) -> list[_Facts]:
    by_name = {facts["name"]: dict(facts) for facts in general}
    for facts in own:
        merged = by_name.setdefault(facts["name"], {})
        for column in ("dtypes", "formats"):
            if column in facts:
                merged.pop(f"follows_{column}", None)
        merged |= facts
    return list(by_name.values())


def _in_rows(operator: str, parameters: list[_Facts]) -> list[Parameter]:
    """Plain lists are read side by side. Each DataTypeList or FormatList multiplies the rows."""
    columns = [
        (index, column) for index in range(len(parameters)) for column in ("dtypes", "formats")
    ]
    leaders = {key: (_leader(operator, parameters, *key), key[1]) for key in columns}
    plain: dict[tuple[int, str], list[str]] = {}
    free: dict[tuple[int, str], list[str]] = {}
    for index, column in dict.fromkeys(leaders.values()):
        facts = parameters[index]
        if values := facts.get(column):
            (free if facts[f"any_of_{column}"] else plain)[index, column] = values
        elif column == "formats":
            free[index, column] = ["ND"]
        else:
            raise BadInput(f"the definition of {operator} gives {facts['name']} no DataType")

    # The vendor ignores the formats of what is passed by value, so their lists may be any length.
    for index, column in list(plain):
        if column == "formats" and (
            parameters[index].get("is_scalar") or len(set(plain[index, column])) == 1
        ):
            free[index, column] = plain.pop((index, column))[:1]
    if len(lengths := {len(values) for values in plain.values()}) > 1:
        counts = ", ".join(
            f"{parameters[i]['name']} has {len(each)} {column}"
            for (i, column), each in plain.items()
        )
        raise BadInput(f"in the definition of {operator} the lists differ in length: {counts}")
    every_row = (
        {key: values[position] for key, values in plain.items()}
        | dict(zip(free, chosen, strict=True))
        for position in range(max(lengths, default=1))
        for chosen in product(*free.values())
    )
    rows = list(islice(every_row, _MOST_ROWS))
    return [
        Parameter(
            facts["name"],
            _KINDS.get(facts.get("option"), "required"),
            tuple(dtype_name(row[leaders[index, "dtypes"]]) for row in rows),
            tuple(row[leaders[index, "formats"]] for row in rows),
            facts.get("is_read", False),
            facts.get("initial"),
            facts.get("is_shaped_by_kernel", False),
            facts["remark"],
        )
        for index, facts in enumerate(parameters)
    ]


def _leader(operator: str, parameters: list[_Facts], index: int, column: str) -> int:
    """The parameter whose dtypes or formats this one has, after every Follow."""
    names = [facts["name"] for facts in parameters]
    for _ in parameters:
        followed = parameters[index].get(f"follows_{column}")
        if followed is None or (followed in names and names.index(followed) == index):
            return index
        if followed not in names:
            raise BadInput(
                f"in the definition of {operator}, {names[index]} follows an unknown {followed}"
            )
        index = names.index(followed)
    raise BadInput(
        f"in the definition of {operator}, {names[index]} follows itself by way of others"
    )


def _attribute(operator: str, facts: _Facts) -> Attribute:
    if "type" not in facts:
        raise BadInput(f"the definition of {operator} gives the attribute {facts['name']} no type")
    is_required = facts.get("option", _REQUIRED) == _REQUIRED
    return Attribute(
        facts["name"], facts["type"], is_required, _default(facts.get("default"), facts["type"])
    )


def _default(value: Any, kind: str) -> Any:
    if isinstance(value, list):
        return [_default(each, kind) for each in value]
    # The shortest decimal that is the same float32, which is what the definition's author wrote.
    return float(str(np.float32(value))) if value is not None and kind.endswith("float") else value
