"""What is kept of the code that a rule was read from: a digest and a place, never its text."""

from collections.abc import Mapping
from typing import NamedTuple


class AnchoredCode(NamedTuple):
    """An anchor's statements in one tree."""

    digest: str
    path: str
    line: int


# By an anchor's identity. One that the tree lacks is None; one that was not looked for is left out.
Fingerprint = Mapping[str, AnchoredCode | None]
