"""A cache of builds, shared by a user's processes. An entry's name is a hash of its inputs."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from ascdiff.common.errors import Unavailable

VARIABLE = "ASCDIFF_CACHE"
_CHECKSUM = ".seal"
_KEPT_SECONDS = 14 * 24 * 3600


def folder() -> Path:
    if named := os.environ.get(VARIABLE):
        return Path(named).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "ascdiff"


def cached(identity: Iterable[str | bytes], fill: Callable[[Path], object]) -> Path:
    """The folder that `fill` has filled for this identity, now or in an earlier process.

    The folder is created atomically. Processes that want the same one wait for the first.
    """
    digest = hashlib.sha256()
    for part in identity:
        digest.update(hashlib.sha256(os.fsencode(part)).digest())
    builds = folder() / "builds"
    entry = builds / digest.hexdigest()[:32]
    try:
        builds.mkdir(parents=True, exist_ok=True)
        with FileLock(entry.with_suffix(".lock")):
            checksum = entry / _CHECKSUM
            if not (checksum.is_file() and checksum.read_bytes() == _fingerprint(entry)):
                _drop_unused(builds)
                with tempfile.TemporaryDirectory(dir=builds) as scratch:
                    draft = Path(scratch, "draft")
                    draft.mkdir()
                    fill(draft)
                    (draft / _CHECKSUM).write_bytes(_fingerprint(draft))
                    _remove(entry)
                    draft.rename(entry)
            os.utime(entry)
    except OSError as error:
        raise Unavailable(
            f"builds cannot be kept in {builds} ({error}); set {VARIABLE} to another folder"
        ) from None
    return entry


def _drop_unused(builds: Path) -> None:
    """Once a day, removes the entries that nothing has asked for lately."""
    now, stamp = time.time(), builds / "swept"
    if stamp.exists() and now - stamp.stat().st_mtime < 24 * 3600:
        return
    stamp.touch()
    for entry in {path.with_suffix("") for path in builds.iterdir()} - {stamp}:
        lock = entry.with_suffix(".lock")
        # An entry may be busy, or have just been removed by another process.
        with suppress(OSError):
            if now - (entry if entry.exists() else lock).stat().st_mtime > _KEPT_SECONDS:
                with FileLock(lock, timeout=0):
                    _remove(entry)
                    lock.unlink()


def _remove(entry: Path) -> None:
    if entry.exists():
        shutil.rmtree(entry)


def _fingerprint(entry: Path) -> bytes:
    """A hash of an entry's files. It detects damage by a crash or a clean-up tool."""
    digest = hashlib.sha256()
    for parent, folders, files in os.walk(entry):
        folders.sort()
        for path in (Path(parent, name) for name in sorted(files) if name != _CHECKSUM):
            digest.update(
                os.fsencode(path.name) + (b"" if path.is_symlink() else path.read_bytes())
            )
    return digest.digest()
