import pytest

from support.sample_findings import SOURCE


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A kernel's file in the working folder."""
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "scale.cpp"
    path.write_text(SOURCE)
    return path
