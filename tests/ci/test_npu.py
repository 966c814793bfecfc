"""`ci/npu.sh` finds a Python that is new enough. The interpreters here are shell scripts."""

import shutil
import subprocess

import pytest

# It makes a "venv" whose pip does nothing, and whose tox prints the interpreter that made it.
PYTHON = """#!/bin/sh
[ "$1" = -c ] && exit {too_old}
mkdir "$3/bin"
echo '#!/bin/sh' > "$3/bin/pip"
printf '#!/bin/sh\\necho {name} "$@"\\n' > "$3/bin/tox"
chmod +x "$3/bin/pip" "$3/bin/tox"
"""


@pytest.fixture
def run_script(repository, tmp_path):
    def run(too_old, new_enough, **variables):
        for tool in ("bash", "dirname", "grep", "sort", "mktemp", "rm", "mkdir", "chmod"):
            (tmp_path / tool).symlink_to(shutil.which(tool))
        for name in (*too_old, *new_enough):
            (tmp_path / name).write_text(PYTHON.format(name=name, too_old=int(name in too_old)))
            (tmp_path / name).chmod(0o755)
        command = [tmp_path / "bash", repository / "ci/npu.sh", "-n", "4"]
        environment = {"PATH": str(tmp_path), **variables}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    ("too_old", "new_enough", "variables", "chosen"),
    [
        ([], ["python3", "python3.12"], {}, "python3"),
        (["python3", "python3.9"], ["python3.11", "python3.13-config"], {}, "python3.11"),
        (["python3"], ["python3.11"], {"PYTHON": ""}, "python3.11"),
        ([], ["python3", "own"], {"PYTHON": "own"}, "own"),
    ],
)
def test_it_takes_a_python_that_is_new_enough(run_script, too_old, new_enough, variables, chosen):
    done = run_script(too_old, new_enough, **variables)
    assert (done.returncode, done.stdout) == (0, f"{chosen} -e npu -- -n 4\n")


@pytest.mark.parametrize(
    ("new_enough", "variables"), [([], {}), (["python3.12"], {"PYTHON": "python3"})]
)
def test_it_says_so_when_python_is_too_old(run_script, new_enough, variables):
    done = run_script(["python3"], new_enough, **variables)
    assert (done.returncode, done.stdout) == (3, "")
    assert "needs Python 3.11 or later. Tried: python3." in done.stderr
