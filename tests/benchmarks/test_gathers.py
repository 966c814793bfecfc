"""What the benchmark of gathers does apart from timing."""

from benchmarks.speed import gathers


def test_without_oclgrind_its_row_is_skipped_and_not_passed(monkeypatch, capsys, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not list(gathers.against_oclgrind(None))
    assert "skipped" in capsys.readouterr().out
