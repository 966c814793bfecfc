"""Reading the JSON that users keep and may edit: fixtures and recordings."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from ascdiff.common.errors import BadInput
from ascdiff.common.validation import causes


class Stored(BaseModel):
    """A file's contents, or a part of them. A case may hold an infinity or a NaN."""

    model_config = ConfigDict(
        frozen=True, strict=True, extra="forbid", defer_build=True, ser_json_inf_nan="constants"
    )


_Model = TypeVar("_Model", bound=Stored)


def paths_under(paths: Iterable[Path]) -> list[Path]:
    """The files that are named, and the JSON files anywhere in the folders that are, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = sorted(path.rglob("[!.]*.[jJ][sS][oO][nN]")) if path.is_dir() else [path]
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def read(
    path: Path, model: type[_Model], newest_format: int, max_bytes: int | None = None
) -> _Model:
    """Raises `BadInput`, naming the file and the cause."""
    kind = model.__name__.lower()
    fields = _parse(path, kind, max_bytes)
    if not isinstance(fields, dict):
        raise BadInput(f"{path}: a {kind} is a JSON object, and this is not one")
    if isinstance(version := fields.get("format"), int) and version > newest_format:
        raise BadInput(
            f"{path}: this {kind} has format {version}, and this ascdiff reads up to format "
            f"{newest_format}; upgrade ascdiff"
        )
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise BadInput(f"{path}: this is not a {kind} ({causes(error)})") from None


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An `object_pairs_hook`, since `json` would keep the last of two values and say nothing."""
    for name, count in Counter(name for name, _ in pairs).items():
        if count > 1:
            raise ValueError(f"it has the field {name!r} twice")
    return dict(pairs)


def _parse(path: Path, kind: str, max_bytes: int | None) -> Any:
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes and max_bytes + 1)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    if max_bytes and len(content) > max_bytes:
        raise BadInput(f"{path}: a {kind} has at most {max_bytes:,} bytes, and this has more")
    try:
        return json.loads(content, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        cut_short = error.doc.count("{") > error.doc.count("}") or not error.doc.strip()
        cause = "the file is truncated" if cut_short else "this is not valid JSON"
        raise BadInput(f"{path}:{error.lineno}: {cause} ({error.msg})") from None
    except UnicodeDecodeError as error:
        raise BadInput(f"{path}: the file is truncated or is not UTF-8 ({error.reason})") from None
    except (RecursionError, ValueError) as error:
        raise BadInput(f"{path}: this is not a {kind} ({error})") from None
