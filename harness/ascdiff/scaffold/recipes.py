"""A recipe for building an entry that has no spec yet."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ascdiff.cpp.recipe import Recipe
from ascdiff.cpp.signature import function_name
from ascdiff.spec.kernel import kernel
from ascdiff.spec.launch import Launch


def recipe_for(
    source: Path,
    entry: str,
    chip: str,
    *,
    include: Sequence[Path] = (),
    defines: Mapping[str, object] | None = None,
    tiling_key: int = 0,
) -> Recipe:
    """What a spec with these settings would build, for a launch with `args` and no tensors."""
    declared = kernel(
        name=function_name(entry),
        source=source.absolute(),
        entry=entry,
        chip=chip,
        cases={},
        include=[folder.absolute() for folder in include],
        defines=defines,
    )(Launch)
    macros = tuple((name, type(value), value) for name, value in declared.defines.items())
    return Recipe(declared, declared.chips[0], tiling_key, macros, (), has_args=True)
