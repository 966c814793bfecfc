import os
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

settings.register_profile("suite", derandomize=True, database=None, deadline=None)
settings.load_profile("suite")

REPOSITORY = Path(__file__).parent.parent


def pytest_configure(config):
    # A toolkit in its usual place is found unasked, and only `-m npu` may touch a card.
    if config.option.markexpr != "npu":
        os.environ["ASCEND_HOME_PATH"] = str(REPOSITORY / "no toolkit")
        os.environ.pop("ASCDIFF_SOURCES", None)


@pytest.fixture(autouse=True)
def own_environment():
    """Commands that tests run in this process set variables for their workers."""
    with patch.dict(os.environ):
        yield


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture(scope="session")
def shared():
    """The folder of vendor originals and reference data, which cannot be kept in this project."""
    folder = Path(os.environ.get("ASCDIFF_SHARED", REPOSITORY.parent / "shared"))
    if not folder.is_dir():
        # Naming the folder is a promise that these tests run.
        give_up = pytest.fail if "ASCDIFF_SHARED" in os.environ else pytest.skip
        give_up(f"needs the vendor's originals and reference data in {folder} (ASCDIFF_SHARED)")
    return folder


@pytest.fixture(scope="session")
def originals(shared):
    return shared / "originals"
