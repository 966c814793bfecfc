import os
import sys
from random import Random
from unittest.mock import patch

import pytest

import ascdiff
from ascdiff.campaign.drawing import Drawer
from ascdiff.case.job import prepare
from ascdiff.run.lookup import load_kernel
from ascdiff.run.runner import Runner
from support.builtin_kernels import EMULATOR

SPEC = """
import ascdiff
from hypothesis import strategies as st

def note(place):
    from {module} import OWNER, VISITS
    VISITS.append(place)
    print(OWNER, *VISITS)

{at_load}

@ascdiff.kernel(
    port=lambda *_: note("port"), chip="910b", cases=st.builds(lambda: note("cases") or {{}})
)
def subject(data):
    note("function")
    return ascdiff.Launch(inputs=[], expect=[data.tensor(0, "int8")])
"""
OWNERS = ["first", "second"]


@pytest.fixture
def own_imports():
    before = set(sys.modules)
    with patch.object(sys, "path", sys.path.copy()):
        yield
    for name in set(sys.modules) - before:
        if name.startswith("neighbour"):
            del sys.modules[name]


def write_spec(folder, module, at_load=False):
    file = folder / f"{module.replace('.', '/')}.py"
    file.parent.mkdir(parents=True)
    file.write_text(f"OWNER, VISITS = {folder.name!r}, []")
    if module.startswith("neighbours."):
        file.with_name("__init__.py").touch()
    (folder / "spec.py").write_text(SPEC.format(module=module, at_load='note("load")' * at_load))
    return str(folder / "spec.py")


@pytest.mark.usefixtures("own_imports")
@pytest.mark.parametrize("at_load", [False, True])
@pytest.mark.parametrize("module", ["neighbour", "neighbours.inner", "neighbourhood.inner"])
def test_each_spec_imports_its_own_neighbour_at_any_time(tmp_path, capsys, module, at_load):
    kernels = [load_kernel(write_spec(tmp_path / owner, module, at_load)) for owner in OWNERS]
    platforms = [ascdiff.Platform(kernels[0].chips[0], (1,))]
    for kernel in kernels:
        Drawer(kernel, platforms).draw([()], Random(0))
    for job in [prepare(kernel, {}) for kernel in kernels]:
        with Runner(EMULATOR, [job.kernel]) as runner:
            runner.run(job)
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    # The visits add up, so each module was run only once.
    visits = ["load"] * at_load + ["cases", "function", "port"]
    assert [list(dict.fromkeys(line)) for line in lines[-2:]] == [[o, *visits] for o in OWNERS]


@pytest.mark.usefixtures("own_imports")
@pytest.mark.parametrize(("is_working", "owner"), [(True, "second"), (False, "first")])
def test_a_neighbour_comes_before_the_working_folder_but_after_a_library(
    tmp_path, monkeypatch, capsys, is_working, owner
):
    _, spec = (write_spec(tmp_path / each, "neighbour", at_load=True) for each in OWNERS)
    sys.path.insert(0, os.fspath(tmp_path / "first"))
    monkeypatch.chdir(tmp_path / "first" if is_working else tmp_path)
    load_kernel(spec)
    assert capsys.readouterr().out == f"{owner} load\n"


@pytest.mark.parametrize("argument", ["include", "source_include"])
def test_one_folder_is_not_taken_for_a_list_of_letters(argument):
    with pytest.raises(TypeError, match="lists of folders"):
        ascdiff.kernel(port=print, chip="910b", cases={}, **{argument: "headers"})
