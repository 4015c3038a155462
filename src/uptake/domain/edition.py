"""Tell findings that this release of Uptake made from those of another."""

import zlib
from functools import cache
from pathlib import Path

STARTER_FILE = Path(__file__).parents[1] / "pipeline" / "starter" / "starter.json.xz"


@cache
def edition() -> str:
    """The starter file is built again whenever a reader, a judgement or the catalog changes."""
    return f"{zlib.crc32(STARTER_FILE.read_bytes()):08x}"
