"""What a card returned, kept in files so that machines without one can check the emulator.

A recording must open in every later release, so a new field takes a new `FORMAT`.
"""

import base64
import hashlib
import json
import re
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import numpy as np

from ascdiff.backends.npu.card import Card
from ascdiff.backends.npu.observation import Observation, Trouble
from ascdiff.backends.npu.unit import Unit
from ascdiff.case.job import Job
from ascdiff.common.atomic import write_atomically
from ascdiff.common.errors import BadInput
from ascdiff.common.json_files import Stored, read
from ascdiff.spec.data import require_version
from ascdiff.spec.kernel import source_hash
from ascdiff.spec.launch import Case
from kernels_py.core.dtypes import U8, Array
from kernels_py.core.faults import Check

FORMAT = 2


class RecordedTrouble(Stored):
    check: Check
    message: str
    buffer: str | None
    offset: int | None


class Recording(Stored):
    format: Literal[1, 2]
    kernel: str
    case: Case
    generator: int = 1
    """The version of the data generator. Format 1 has no such field."""
    soc: str
    cann: str
    source: str
    """A hash of the entry, all that it includes from outside CANN, and the build's settings."""
    originals: dict[str, str]
    """The hash of each original, by which a port can be checked where they are not at hand."""
    launch: str
    """A hash of the inputs, the tiling and the core count."""
    repeatable: bool
    trouble: RecordedTrouble | None
    outputs: list[str] | None
    """Each output's bytes, deflated and in base 64."""

    def observation(self, job: Job) -> Observation:
        trouble = Trouble(**self.trouble.model_dump()) if self.trouble else None
        if self.outputs is None:
            return Observation(None, trouble, repeatable=self.repeatable)
        sizes = [buffer.nbytes for buffer in job.layout.outputs]
        outputs = [_unpacked(*each) for each in zip(self.outputs, sizes, strict=True)]
        return Observation(outputs, trouble, repeatable=self.repeatable)


def launch_hash(job: Job) -> str:
    launch = job.launch
    sizes = [buffer.nbytes for buffer in job.layout.buffers]
    facts = [job.digest, sizes, launch.cores, launch.tiling_key, launch.tiling]
    text = json.dumps(facts, sort_keys=True, default=_plain)
    return hashlib.sha256(text.encode()).hexdigest()


def _plain(value: bytes | Array) -> object:
    return value.hex() if isinstance(value, bytes) else np.asarray(value).tolist()


def of(job: Job, unit: Unit, sources: Path | None, card: Card, seen: Observation) -> Recording:
    return Recording(
        format=2,
        kernel=job.kernel.name,
        case=job.case,
        generator=job.generator,
        soc=card.soc,
        cann=card.toolkit.version,
        source=unit.source_hash,
        originals={o.path: source_hash(sources / o.path) for o in job.kernel.originals if sources},
        launch=launch_hash(job),
        repeatable=seen.repeatable,
        trouble=RecordedTrouble(**asdict(seen.trouble)) if seen.trouble else None,
        outputs=_packed(seen.outputs),
    )


def save(recording: Recording, folder: Path) -> None:
    # What was asked names the file, so another card, release or source never replaces it.
    asked = recording.model_dump_json(exclude={"repeatable", "trouble", "outputs"})
    title = re.sub(r"[^\w-]+", "-", f"{recording.kernel}-{recording.soc}")[:60]
    path = folder / f"{title}-{hashlib.sha256(asked.encode()).hexdigest()[:12]}.json"
    try:
        write_atomically(path, recording.model_dump_json(indent=2) + "\n")
    except OSError as error:
        raise BadInput(f"cannot record in {folder}: {error.strerror}") from None


def load(path: Path) -> Recording:
    recording = read(path, Recording, FORMAT)
    require_version(recording.generator, path)
    return recording


def _packed(outputs: Sequence[Array] | None) -> list[str] | None:
    if outputs is None:
        return None
    return [base64.b64encode(zlib.compress(each.tobytes())).decode() for each in outputs]


def _unpacked(text: str, nbytes: int) -> Array:
    """Raises `ValueError` for a damaged output, without inflating more than the case can hold."""
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.b64decode(text), nbytes + 1)
    except zlib.error as error:
        raise ValueError(error) from None
    if len(content) != nbytes or not inflater.eof:
        raise ValueError(f"an output does not have the case's {nbytes:,} bytes")
    return np.frombuffer(content, U8)
