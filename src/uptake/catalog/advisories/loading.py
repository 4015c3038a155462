"""Load a framework's advisories: ours, with an operator's on top."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from uptake.catalog.advisories.format import SHORT_SHA, AdvisoryEntry, AdvisoryFile
from uptake.catalog.files import (
    by_framework,
    parse_catalog_file,
    read_catalog_file,
    validated,
)
from uptake.catalog.loading import Catalog
from uptake.domain.digests import digest_of
from uptake.domain.frameworks import Framework

SHIPPED = Path(__file__).with_name("frameworks")


@dataclass
class ReadCommits:
    """What the catalog says of one framework's commits, by their short ids."""

    entries: dict[str, AdvisoryEntry] = field(default_factory=dict)
    harmless: set[str] = field(default_factory=set)
    since: dt.date | None = None
    through: str | None = None

    def add(self, entries: Iterable[AdvisoryEntry], harmless: Iterable[str]) -> None:
        for commit in harmless:
            self.harmless.add(commit[:SHORT_SHA])
            self.entries.pop(commit[:SHORT_SHA], None)
        self.entries |= {entry.commit[:SHORT_SHA]: entry for entry in entries}

    def entry(self, sha: str) -> AdvisoryEntry | None:
        return self.entries.get(sha[:SHORT_SHA])

    def __contains__(self, sha: str) -> bool:
        return sha[:SHORT_SHA] in self.entries or sha[:SHORT_SHA] in self.harmless


@cache
def advisories_digest() -> str:
    return digest_of(*map(read_catalog_file, _shipped_files().values()))


def load_advisories(framework: Framework, catalog: Catalog) -> ReadCommits:
    """An operator's entry overrules ours for its commit. Only this framework's file is parsed."""

    def is_about(name: str) -> bool:
        return framework.is_called(name) or name.casefold() == (framework.upstream or "").casefold()

    read = ReadCommits()
    for name, path in _shipped_files().items():
        if is_about(name):
            ours = _parse(path)
            read.since, read.through = ours.since, ours.through
            read.add(ours.advisories, ours.harmless)
    read.add(
        (entry for entry in catalog.advisories if is_about(entry.framework)),
        (entry.commit for entry in catalog.harmless if is_about(entry.framework)),
    )
    return read


@cache
def _shipped_files() -> dict[str, Path]:
    return by_framework(sorted(SHIPPED.glob("*.toml")))


@cache
def _parse(path: Path) -> AdvisoryFile:
    return validated(AdvisoryFile, path, parse_catalog_file(path, read_catalog_file(path)))
