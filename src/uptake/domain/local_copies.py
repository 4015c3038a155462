"""A user's own copy of a framework, read on the spot."""

import datetime as dt
from dataclasses import dataclass

from uptake.domain.schema import Schema
from uptake.domain.trees import SourceTree


@dataclass(frozen=True)
class Installation:
    """A package as an environment lists it. Either `version` or `commit` may be all there is.

    `folder` is given where the version does not say what the code is, as after `pip install -e`.
    """

    name: str
    version: str | None = None
    commit: str | None = None
    folder: str | None = None
    # As in `>=0.5`, where a requirement pins no version.
    specifier: str = ""
    line: int | None = None


@dataclass(frozen=True)
class LocalCopy:
    """`names` are what it calls itself, the surest first. `ancestors` begin with its own commit."""

    location: str
    tree: SourceTree
    schema: Schema
    names: tuple[str, ...] = ()
    version: str | None = None
    ancestors: tuple[str, ...] = ()
    date: dt.date | None = None
