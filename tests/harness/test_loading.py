import sys
from unittest.mock import patch

import pytest

import ascdiff
from ascdiff.loading import load_kernel

SPEC = """
import ascdiff
from {module} import OWNER

@ascdiff.kernel(port=print, chip="910b", cases={{}}, description=OWNER)
def subject(data): ...
"""


@pytest.mark.parametrize("module", ["neighbour", "neighbours.inner"])
def test_each_spec_imports_its_own_neighbour(tmp_path, module):
    owners = ["first", "second", "first"]
    with patch.dict(sys.modules), patch.object(sys, "path", sys.path.copy()):
        for number, owner in enumerate(owners):
            file = tmp_path / owner / f"{module.replace('.', '/')}.py"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.with_name("__init__.py").touch()
            file.write_text(f"OWNER = {owner!r}")
            (spec := tmp_path / owner / f"spec{number}.py").write_text(SPEC.format(module=module))
            assert load_kernel(str(spec)).description == owner


@pytest.mark.parametrize("argument", ["include", "source_include"])
def test_one_folder_is_not_taken_for_a_list_of_letters(argument):
    with pytest.raises(TypeError, match="lists of folders"):
        ascdiff.kernel(port=print, chip="910b", cases={}, **{argument: "headers"})
