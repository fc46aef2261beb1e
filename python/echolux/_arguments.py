"""Turns what users pass into what the compiled module takes."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from echolux._core import InputError

PathName: TypeAlias = str | os.PathLike[str]
Settings: TypeAlias = PathName | Mapping[str, Any]
"""A preset's name, a file, or the file's content as a dict."""
FieldNames: TypeAlias = str | Iterable[str] | None


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"settings cannot hold a {type(value).__name__}")


def source_of(settings: Settings) -> tuple[str, bool, Path]:
    """The text, whether it is settings rather than a name, and the folder that paths are relative to."""
    if isinstance(settings, Mapping):
        # JSON is YAML.
        return json.dumps(settings, default=_plain, ensure_ascii=False), True, Path.cwd()
    return os.fspath(settings), False, Path.cwd()


def field_names(fields: FieldNames) -> list[str]:
    if isinstance(fields, str):
        return [name.strip() for name in fields.split(",")]
    return [] if fields is None else list(fields)


def require_counts(**numbers: int) -> None:
    for name, number in numbers.items():
        if not 0 <= number < 2**64:
            raise InputError(f"{name} must be from 0 to 2**64 - 1, but is {number}")
