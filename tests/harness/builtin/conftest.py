import json

import pytest


@pytest.fixture(scope="session")
def upstream(shared):
    """The cases of the vendor's own tests."""
    return json.loads((shared / "data/upstream_cases.json").read_text(encoding="utf-8"))
