import shutil

import pytest

from support.standin.toolkit import Machine, install


@pytest.fixture(scope="session")
def toolkit_home(tmp_path_factory):
    if not shutil.which("g++"):
        pytest.skip("the stand-in toolkit needs g++")
    return install(tmp_path_factory.mktemp("toolkit"))


@pytest.fixture
def machine(toolkit_home, tmp_path, monkeypatch):
    """A machine with the stand-in toolkit, and one stand-in 910B."""
    return Machine(toolkit_home, tmp_path, monkeypatch)


@pytest.fixture
def use_release(machine, tmp_path, monkeypatch):
    """Gives the machine a stand-in for another CANN release."""

    def use(version):
        machine.home = install(tmp_path / version, version)
        monkeypatch.setenv("ASCEND_HOME_PATH", str(machine.home))

    return use
