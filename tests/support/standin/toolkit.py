"""Installing the stand-in toolkit, and driving it from a test."""

import json
import platform
import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from ascdiff.cli import app
from ascdiff.cpp.cache import cached

HERE = Path(__file__).parent
VERSION = "9.1.0-standin"
SUBJECT = str(HERE / "subject.py")

STUB = """
int refuse() { return 100039; }
const char *nothing() { return 0; }
"""
STUBBED = """aclInit aclFinalize aclGetDeviceCapability aclrtGetDeviceCount aclrtSetDevice
aclrtResetDevice aclrtCreateStream aclrtDestroyStream aclrtMalloc aclrtFree aclrtMemcpy
aclrtSynchronizeStreamWithTimeout aclrtSetOpExecuteTimeOut"""
ENVIRONMENT = """\
export ASCEND_HOME_PATH='{home}' ASCEND_OPP_PATH='{home}/opp'
driver="${{STANDIN_DRIVER-{driver}}}"
export LD_LIBRARY_PATH='{home}/lib64':"$driver"
# Like CANN's script, it adds the stubs where there is no driver.
[ -e "$driver/libascend_hal.so" ] || LD_LIBRARY_PATH+=:'{home}/devlib'
echo "The real script may print too."
"""
COMPILER = """\
#!{python}
import sys
sys.path.append({tests!r})
from support.standin.bisheng import main
main({home!r}, {version!r}, sys.argv[1:])
"""


def _library(path, text, *options, language="c"):
    path.parent.mkdir(parents=True, exist_ok=True)
    command = ["g++", "-shared", "-fPIC", f"-x{language}", "-", "-o", path, *options]
    subprocess.run(command, input=text, text=True, check=True)


def _compile_libraries(folder):
    for name, answer in (("driver", 1), ("devlib", 0)):
        hal = f"int standin_has_driver() {{ return {answer}; }}"
        _library(folder / name / "libascend_hal.so", hal)
    acl, linked = (HERE / "acl.cpp").read_text(), [f"-L{folder}/driver", "-lascend_hal", "-ldl"]
    _library(folder / "lib64/libascendcl.so", acl, *linked, language="c++")
    aliases = [f"-Wl,--defsym={name}=refuse" for name in STUBBED.split()]
    aliases += [
        f"-Wl,--defsym={name}=nothing" for name in ("aclGetRecentErrMsg", "aclrtGetSocName")
    ]
    for name in ("devlib", "stub_lib64"):
        _library(folder / name / "libascendcl.so", STUB, *aliases)
    for soc in ("Ascend910B1", "Ascend950PR_9599"):
        model = f'const char standin_model[] = "{soc}";'
        _library(folder / "simulator" / soc / "lib/libruntime_camodel.so", model)


def install(prefix, version=VERSION, old_layout=False, stub=False):
    """Lays a toolkit out under `prefix`/Ascend as CANN's installer does, and returns its root."""
    built = cached([Path(__file__).read_text(), (HERE / "acl.cpp").read_text()], _compile_libraries)
    home = prefix / "Ascend" / ("ascend-toolkit/latest" if old_layout else "cann")
    native = home / f"{platform.machine()}-linux"
    compiler = native / "ccec_compiler/bin/bisheng"
    script = (home.parent if old_layout else home) / "set_env.sh"
    files = {
        compiler: COMPILER.format(
            python=sys.executable, tests=str(HERE.parents[1]), home=str(home), version=version
        ),
        script: ENVIRONMENT.format(home=home, driver=built / "driver"),
        native / "ascend_toolkit_install.info": f"package_name=toolkit\nversion={version}\n",
        home / "include/kernel_operator.h": (HERE / "host.h").read_text(),
    }
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    compiler.chmod(0o755)
    (home / "tools").mkdir()
    (home / "tools/simulator").symlink_to(built / "simulator")
    (home / "lib64").symlink_to(built / ("stub_lib64" if stub else "lib64"))
    (native / "devlib").symlink_to(built / "devlib")
    (home / "devlib").symlink_to(native / "devlib")
    return home


def ascdiff(*arguments):
    """The exit status and the JSON of a command."""
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    return result.exit_code, json.loads(result.stdout)


def run_subject(*options, **case):
    backends = () if "--backend" in options else ("--backend", "source", "--backend", "npu")
    return ascdiff("run", SUBJECT, "--case", json.dumps(case), *backends, *options)


class Machine:
    """One test's machine: it sets the variables that the stand-in reads, and reads its log."""

    def __init__(self, home, folder, monkeypatch):
        self.home, self._monkeypatch = home, monkeypatch
        self._log, self._plan = folder / "standin.log", folder / "standin.json"
        self._log.touch()
        self.inject()
        monkeypatch.delenv("ASCEND_RT_VISIBLE_DEVICES", raising=False)
        monkeypatch.setenv("ASCEND_HOME_PATH", str(home))
        self.set(log=self._log, plan=self._plan, tests=HERE.parents[1])

    def set(self, **settings):
        for name, value in settings.items():
            self._monkeypatch.setenv(f"STANDIN_{name.upper()}", str(value))

    def inject(self, *cases, known=()):
        """A fault or None for each next launch of a case, and of the known-answer kernel."""
        self._plan.write_text(json.dumps({"cases": cases, "known": known}))

    def log(self):
        """Each call so far, as its process, its name and its most telling argument."""
        return [line.split(" ", 2) for line in self._log.read_text().splitlines()]

    def arguments(self, call):
        return [json.loads(argument) for _, name, argument in self.log() if name == call]
