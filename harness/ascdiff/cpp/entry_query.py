"""Asking the compiler what an entry takes, with no spec and no launch."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ascdiff.cpp.build import binder_of
from ascdiff.cpp.compiler import find_compiler
from ascdiff.cpp.program import program_of
from ascdiff.cpp.recipe import Recipe
from ascdiff.cpp.signature import Signature, function_name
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


def signature_of(
    source: Path,
    entry: str,
    chip: str,
    *,
    include: Sequence[Path] = (),
    defines: Mapping[str, object] | None = None,
    tiling_key: int = 0,
) -> Signature:
    """`entry` and `defines` are as in a spec. Raises `BadInput` or `Unavailable`.

    A kernel whose body does not compile here may still have a signature, so this does not show
    that it can be run.
    """
    recipe = recipe_for(
        source, entry, chip, include=include, defines=defines, tiling_key=tiling_key
    )
    compiler = find_compiler()
    signature = binder_of(program_of(recipe, None, compiler), compiler).signature
    assert signature is not None
    return signature
