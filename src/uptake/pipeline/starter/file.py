"""The starter findings as a file.

It is `domain.starter.Starter` as JSON, compressed. A release reads only the file that it ships,
and no database holds the format, so any release may change it.
"""

import hashlib
import lzma
from functools import lru_cache

from pydantic import TypeAdapter, ValidationError

from uptake.domain.edition import STARTER_FILE
from uptake.domain.errors import InputError
from uptake.domain.starter import Starter
from uptake.settings import Settings

MAX_BYTES = 5_000_000


def starter_digest(settings: Settings) -> str:
    return hashlib.sha256(_content(settings)).hexdigest()


def load_starter(settings: Settings) -> Starter:
    """Empty where the starter findings are turned off."""
    try:
        return _decode(content) if (content := _content(settings)) else Starter()
    except (lzma.LZMAError, ValidationError):
        raise InputError(
            f"{settings.starter_file or STARTER_FILE} holds no starter findings of this release. "
            "Build it with `uptake starter build`, or set UPTAKE_STARTER=off."
        ) from None


def encode(starter: Starter) -> bytes:
    content = lzma.compress(TypeAdapter(Starter).dump_json(starter, exclude_defaults=True))
    if len(content) >= MAX_BYTES:
        raise InputError(f"The file would have {len(content):,} bytes; the limit is {MAX_BYTES:,}.")
    return content


def _content(settings: Settings) -> bytes:
    if not settings.starter or not (settings.starter_file or STARTER_FILE.exists()):
        return b""
    path = settings.starter_file or STARTER_FILE
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the starter findings {path}: {error.strerror}.") from None


@lru_cache(1)
def _decode(content: bytes) -> Starter:
    return TypeAdapter(Starter).validate_json(lzma.decompress(content))
