"""Finding a CANN toolkit, and the environment that its programs need."""

import os
import platform
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ascdiff.common.errors import Unavailable
from kernels_py.core.chips import Chip

VARIABLES = ("ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME")
VISIBLE = "ASCEND_RT_VISIBLE_DEVICES"
USUAL_HOMES = [
    f"{prefix}/Ascend/{layout}"
    for prefix in ("/usr/local", "~")
    for layout in ("cann", "ascend-toolkit/latest")
]
_STUB_FOLDER = re.compile(r"/devlib(/linux)?(/x86_64|/aarch64)?/*$")


@dataclass(frozen=True)
class Target:
    architecture: str
    since: tuple[int, int]
    simulated_soc: str


TARGETS = {
    "910b": Target("dav-2201", (8, 5), "Ascend910B1"),
    "950": Target("dav-3510", (9, 0), "Ascend950PR_9599"),
}


def native_folder(home: Path) -> Path:
    """Where both layouts keep the real files, which the rest of the tree links to."""
    return home / f"{platform.machine()}-linux"


def first_present(*candidates: Path) -> Path:
    for candidate in candidates:
        if candidate.exists():
            return candidate
    raise Unavailable(f"CANN is incomplete: there is no {' or '.join(map(str, candidates))}")


@dataclass(frozen=True)
class Toolkit:
    home: Path
    version: str
    compiler: Path

    @classmethod
    def at(cls, home: Path) -> "Toolkit":
        native = native_folder(home)
        record = first_present(native / "ascend_toolkit_install.info")
        stated = re.search(
            r"^version=(\d+\.\d+\S*)", record.read_text(errors="replace"), re.MULTILINE
        )
        if stated is None:
            raise Unavailable(f"CANN is incomplete: {record} states no version")
        return cls(home, stated[1], first_present(native / "ccec_compiler/bin/bisheng"))

    def __str__(self) -> str:
        return f"CANN {self.version} at {self.home}"

    @property
    def release(self) -> tuple[int, ...]:
        """The major and the minor number of its version."""
        return tuple(int(number) for number in re.findall(r"\d+", self.version)[:2])

    def obstacle(self, chip: Chip) -> str | None:
        """Why it cannot compile for a chip."""
        since = TARGETS[chip.name].since
        # The first beta of 9.0 had the 950 under an architecture number that was then dropped.
        early_950 = chip.has_registers and re.fullmatch(r"9\.0\.0.beta\.?1", self.version)
        if self.release < since or early_950:
            needed = f"{since[0]}.{since[1]}.0"
            return f"the {chip.name} needs CANN {needed} or later, not {self.version}"
        return None

    @property
    def acl_library(self) -> Path:
        # Use the full path, because the bare name could find the link-time stub in devlib.
        return first_present(self.home / "lib64/libascendcl.so", self.home / "lib64/libacl_rt.so")

    @cached_property
    def environment(self) -> dict[str, str]:
        """This process's environment, after the toolkit's own script has added to it."""
        script = first_present(
            self.home / "set_env.sh", self.home.parent / "set_env.sh", self.home / "bin/setenv.bash"
        )
        shell = subprocess.run(
            ["bash", "-c", 'source "$0" >&2 && env -0', script], capture_output=True, check=False
        )
        if shell.returncode:
            raise Unavailable(f"{script} failed: {shell.stderr.decode(errors='replace').strip()}")
        entries = (entry.partition("=") for entry in os.fsdecode(shell.stdout).split("\0"))
        return {name: value for name, _, value in entries if name}

    def card_environment(self) -> dict[str, str]:
        """The environment without the folder of link-time stubs.

        Where set_env.sh finds no driver it adds that folder, whose empty libascend_hal.so would
        make a missing driver look like a missing card.
        """
        folders = self.environment.get("LD_LIBRARY_PATH", "").split(":")
        kept = [folder for folder in folders if not _STUB_FOLDER.search(folder)]
        return self.environment | {"LD_LIBRARY_PATH": ":".join(kept)}

    def simulator(self, chip: Chip) -> Path:
        """The library that models a chip."""
        target, models = TARGETS[chip.name], self.home / "tools/simulator"
        names = (target.simulated_soc, target.architecture.replace("-", "_"))
        return first_present(*(models / name / "lib/libruntime_camodel.so" for name in names))

    def simulator_environment(self, chip: Chip) -> dict[str, str]:
        """The environment, with the model of a chip in front of the real runtime."""
        model = self.simulator(chip)
        # devlib comes last, for its empty version of the driver.
        devlib = native_folder(self.home) / "devlib"
        path = [model.parent, self.environment.get("LD_LIBRARY_PATH"), devlib]
        return {name: value for name, value in self.environment.items() if name != VISIBLE} | {
            "LD_LIBRARY_PATH": ":".join(map(str, filter(None, path))),
            "LD_PRELOAD": model.name,
            "CAMODEL_LOG_PATH": ".",
        }


def find_toolkit() -> Toolkit:
    """If a variable is set, no other place is tried, since that could pick another version."""
    for variable in VARIABLES:
        if named := os.environ.get(variable):
            home = Path(named).expanduser().absolute()
            if not home.is_dir():
                raise Unavailable(f"no CANN toolkit: {variable} is {named}, which is not a folder")
            return Toolkit.at(home)
    for usual in USUAL_HOMES:
        if (home := Path(usual).expanduser()).is_dir():
            return Toolkit.at(home)
    raise Unavailable(f"no CANN toolkit: install 8.5.0 or later, or point {VARIABLES[0]} at it")
