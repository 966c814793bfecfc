"""Saying in one line why pydantic refused a case or a file."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError


def causes(refusal: ValidationError, fields: Sequence[str] = ()) -> str:
    """The first few. `fields` are offered in place of an unknown one."""
    # A misspelt field is both unknown and missing, and the first says more.
    errors = sorted(refusal.errors(), key=lambda each: each["type"] != "extra_forbidden")
    return "; ".join(_cause(error, fields) for error in errors[:3])


def _cause(error: Mapping[str, Any], fields: Sequence[str]) -> str:
    field = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        offer = f" (the fields are {', '.join(fields)})" if fields else ""
        return f"unknown field {field!r}{offer}"
    if error["type"] == "missing":
        return f"field {field!r} is missing"
    return f"{field or 'case'}: {error['msg']}, got {json.dumps(error['input'], default=str):.60}"
