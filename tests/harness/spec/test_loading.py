import os
import subprocess
import sys
from random import Random
from unittest.mock import patch

import pytest

import ascdiff
from ascdiff.campaign.drawing import Drawer
from ascdiff.case.job import prepare
from ascdiff.common.errors import SpecError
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


def write_folder(folder, statements, **modules):
    """A spec whose port runs these statements. In a module's name, `__` stands for a slash."""
    for name, text in modules.items():
        file = folder / f"{name.replace('__', '/')}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    (folder / "spec.py").write_text(
        "import ascdiff, numpy; from kernels_py.ascendc import write_pointer\n"
        f"def port(y=0, *_):\n    {statements}\n    if y: write_pointer(y, 1, 1)\n"
        "@ascdiff.kernel(port=port, chip='910b', cases={})\n"
        f"def {folder.name}(data):\n"
        "    return ascdiff.Launch(inputs=[], expect=[numpy.int8([1])])\n"
    )
    return str(folder / "spec.py")


def write_chain(folder, statements):
    """Neighbours that import each other, the last of which names its folder."""
    return write_folder(
        folder,
        statements,
        neighbour="import neighbours.inner\nOWNER = neighbours.inner.owner()",
        neighbours__inner="def owner():\n    from neighbour_last import OWNER\n    return OWNER",
        neighbour_last=f"OWNER = {folder.name!r}",
    )


@pytest.mark.usefixtures("own_imports")
@pytest.mark.parametrize(
    "statements",
    [
        "import neighbour; print(neighbour.OWNER)",
        "import neighbours.inner as inner; print(inner.owner())",
        "from neighbours import inner; print(inner.owner())",
        "from .neighbour import OWNER; print(OWNER)",
        "import pickle, neighbours.inner as i; print(pickle.loads(pickle.dumps(i.owner))())",
    ],
)
def test_neighbours_import_each_other_within_their_own_folder(tmp_path, capsys, statements):
    for kernel in [load_kernel(write_chain(tmp_path / owner, statements)) for owner in OWNERS]:
        kernel.port()
    assert capsys.readouterr().out.split() == OWNERS
    assert "neighbour" not in sys.modules


@pytest.mark.usefixtures("own_imports")
def test_a_neighbour_can_be_imported_by_a_computed_name(tmp_path, capsys):
    statements = "import importlib; print(importlib.import_module('neighbour').OWNER)"
    load_kernel(write_chain(tmp_path / "only", statements)).port()
    assert capsys.readouterr().out == "only\n"


@pytest.mark.usefixtures("own_imports")
@pytest.mark.parametrize("statement", ["import no_such_module", "import neighbour.absent"])
def test_a_failed_import_in_a_port_is_the_specs_error(tmp_path, statement):
    job = prepare(load_kernel(write_chain(tmp_path / "only", statement)), {})
    message = r"spec.py:3: the spec raised ModuleNotFoundError"
    with Runner(EMULATOR, [job.kernel]) as runner, pytest.raises(SpecError, match=message):
        runner.run(job)


def test_workers_import_each_specs_own_neighbours(tmp_path):
    check = "import neighbour; assert neighbour.OWNER == {!r}"
    specs = [write_chain(tmp_path / owner, check.format(owner)) for owner in OWNERS]
    command = [sys.executable, "-m", "ascdiff", "fuzz", *specs, "-j", "2", "--max-examples", "4"]
    done = subprocess.run(command, cwd=tmp_path / "first", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
