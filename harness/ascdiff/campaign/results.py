"""Gathering every process's news, with each finding on disk as soon as it is heard of."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path

from ascdiff import fixtures
from ascdiff.campaign.plan import Update
from ascdiff.findings.finding import Finding
from ascdiff.findings.grouping import Signature, distinct, improved, signature
from ascdiff.findings.summary import Summary


class Results:
    def __init__(self, folder: Path | None, on_change: Callable[["Results"], None] | None = None):
        """`folder` gets the fixtures."""
        self.updates: dict[Hashable, Update] = {}
        """The latest from each process."""
        self.problems: list[str] = []
        self._folder = folder
        self._on_change = on_change
        self._best: dict[Signature, Finding] = {}
        self._files: dict[Signature, Path] = {}
        self._from_earlier_runs = set(folder.glob("*.json")) if folder else set()

    def receive(self, update: Update, sender: Hashable = None) -> None:
        self.updates[sender] = update
        for finding in update.findings:
            if better := improved(self._best.get(key := signature(finding)), finding):
                self._best[key] = better
                with suppress(OSError):  # `close` tries again, and says so if it fails too.
                    self._file(key, better)
        if self._on_change:
            self._on_change(self)

    @property
    def findings(self) -> list[Finding]:
        return distinct(self._best.values())

    def close(self) -> Summary:
        """Leaves one fixture for each distinct defect."""
        summary = Summary(findings=self.findings)
        for update in self.updates.values():
            summary.add(update.counts)
        try:
            for finding in summary.findings:
                self._file(signature(finding), finding)
            for key in self._files.keys() - set(map(signature, summary.findings)):
                self._discard(self._files.pop(key))
        except OSError as error:
            self.problems.append(f"could not write fixtures in {self._folder}: {error.strerror}")
        summary.problems = self.problems
        return summary

    def _file(self, key: Signature, finding: Finding) -> None:
        """The new fixture is whole before the old one goes."""
        if self._folder is not None:
            old = self._files.get(key)
            self._files[key] = fixtures.save(finding, self._folder)
            if old is not None:
                self._discard(old)

    def _discard(self, path: Path) -> None:
        if path not in self._from_earlier_runs and path not in self._files.values():
            path.unlink(missing_ok=True)
