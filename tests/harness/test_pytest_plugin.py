import os
import subprocess
import sys
from pathlib import Path

from support.command_line import TOYS, ascdiff_json, toy


def run_pytest(folder, *arguments):
    path = os.pathsep.join(filter(None, [str(TOYS.parent), os.environ.get("PYTHONPATH")]))
    only_ours = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": path}
    command = [sys.executable, "-m", "pytest", "-pascdiff", "-v", *arguments]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | only_ours, capture_output=True, text=True
    )
    rows = [line.split() for line in done.stdout.splitlines() if line.endswith("%]")]
    return {Path(row[0]).name: row[1] for row in rows}, done.stdout


def test_specs_and_fixtures_are_tests(tmp_path):
    ascdiff_json("fuzz", toy("listed"), "--max-examples=20", "--seed=1", "--out", tmp_path)
    (recorded,) = (tmp_path / "fixtures").iterdir()
    text = recorded.read_text()
    recorded.rename(recorded.with_name("recorded.json"))
    recorded.with_name("regression.json").write_text(text.replace('"fail"', '"pass"'))
    recorded.with_name("windows.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    recorded.with_name("cut.json").write_text(text[:60])
    (tmp_path / "pytest.ini").write_text("[pytest]\nascdiff_specs = spec.py\n")
    (tmp_path / "spec.py").write_text("from toy_specs import clean\n")
    (tmp_path / "test_kernels.py").write_text(
        "from toy_specs import listed, two_defects, needle as helper\n"
    )

    outcomes, output = run_pytest(tmp_path, "--ascdiff-backend=emulator", "--ascdiff-examples=40")

    assert outcomes == {
        "recorded.json::replay": "PASSED",
        "windows.json::replay": "PASSED",
        "regression.json::replay": "FAILED",
        "cut.json::replay": "FAILED",
        "spec.py::clean": "PASSED",
        "test_kernels.py::listed": "PASSED",
        "test_kernels.py::two_defects": "FAILED",
    }
    for expected in ("fails again", "truncated", "error[race]", '{"blocks": 21, "mode": 1}'):
        assert expected in output


def test_kernels_in_test_modules_import_their_own_neighbours(tmp_path):
    for owner in ("first", "second"):
        (tmp_path / owner).mkdir()
        (tmp_path / owner / "reference.py").write_text(f"OWNER = {owner!r}")
        (tmp_path / owner / f"test_{owner}.py").write_text(
            "import ascdiff, numpy\nfrom kernels_py.ascendc import write_pointer\n"
            "@ascdiff.kernel(port=lambda y, *_: write_pointer(y, 1, 1), chip='910b', cases={})\n"
            f"def k(data):\n    import reference\n    assert reference.OWNER == {owner!r}\n"
            "    return ascdiff.Launch(inputs=[], expect=[numpy.int8([1])])\n"
        )
    outcomes, _ = run_pytest(tmp_path, "--ascdiff-backend=emulator", "--ascdiff-examples=1")
    assert outcomes == {"test_first.py::k": "PASSED", "test_second.py::k": "PASSED"}


def test_an_unrelated_run_collects_and_imports_nothing_of_ours(tmp_path):
    (tmp_path / "fixtures").mkdir()
    (tmp_path / "fixtures/theirs.json").write_text('{"kernel": "rbf", "format": 1}')
    (tmp_path / "fixtures/broken.json").write_bytes(b"\xff{")
    (tmp_path / "test_theirs.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    ours = {name for name in sys.modules if name.startswith('ascdiff')}\n"
        "    assert ours == {'ascdiff', 'ascdiff.pytest', 'ascdiff.pytest.plugin'}\n"
        "    assert not {'numpy', 'hypothesis', 'pydantic'} & set(sys.modules)\n"
    )
    outcomes, output = run_pytest(tmp_path)
    assert outcomes == {"test_theirs.py::test_modules": "PASSED"}
    assert "warning" not in output


def test_a_kernel_that_a_factory_makes_is_a_test_too(tmp_path):
    (tmp_path / "spec.py").write_text(
        "import ascdiff, numpy\n"
        "def make(name):\n"
        "    def spec(data):\n"
        "        return ascdiff.Launch(inputs=[], expect=[numpy.int8([1])])\n"
        "    return ascdiff.kernel(port=lambda *_: None, chip='910b', cases={}, name=name)(spec)\n"
        "idle = make('idle')\n"
    )
    assert run_pytest(tmp_path, "spec.py", "--ascdiff-examples=1")[0] == {"spec.py::idle": "FAILED"}
