"""Read a file of the catalog. A mistake is an `InputError` that names the file and the entry."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from uptake.domain.errors import InputError
from uptake.domain.toml import load_toml

MAX_FILE_BYTES = 1_000_000
Model = TypeVar("Model", bound=BaseModel)
_FRAMEWORK = re.compile(r"""^framework\s*=\s*["']([^"']+)["']""", re.MULTILINE)


def read_catalog_file(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: a catalog file may have at most {MAX_FILE_BYTES:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text: {error}") from error


def by_framework(paths: Iterable[Path]) -> dict[str, Path]:
    """By the name that each gives, in lower case. None is parsed: that is slow."""
    files = {}
    for path in paths:
        if not (named := _FRAMEWORK.search(read_catalog_file(path))):
            raise InputError(f'{path}: it needs a line framework = "OWNER/NAME"')
        files[named[1].casefold()] = path
    return files


def parse_catalog_file(path: Path, text: str) -> dict[str, Any]:
    try:
        return load_toml(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def validated(model: type[Model], path: Path, document: dict[str, Any]) -> Model:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        lines = [f"{path}: {_place(fault['loc'])}: {fault['msg']}" for fault in error.errors()]
        raise InputError("\n".join(lines).replace("Value error, ", "")) from None


def _place(location: tuple[int | str, ...]) -> str:
    parts = (f" number {part + 1}" if isinstance(part, int) else f".{part}" for part in location)
    return "".join(parts).lstrip(".")
