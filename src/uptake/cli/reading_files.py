"""A file, or standard input, that a command is asked about."""

import sys
from pathlib import Path

from uptake.domain.errors import InputError
from uptake.queries.pasted import MAX_BYTES, decoded


def read_text(name: str) -> str:
    """Reads no further than it takes to know that the input is too large."""
    if name == "-":
        return decoded(sys.stdin.buffer.read(MAX_BYTES + 1))
    try:
        with Path(name).open("rb") as file:
            return decoded(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error


def read_included(path: str) -> str | None:
    """None unless it is an ordinary file: a pipe or a device might never end."""
    try:
        if not Path(path).expanduser().is_file():
            return None
    except (OSError, RuntimeError, ValueError):
        return None
    try:
        return read_text(str(Path(path).expanduser().absolute()))
    except InputError as error:
        raise InputError(f"it includes {path}. {error}") from error
