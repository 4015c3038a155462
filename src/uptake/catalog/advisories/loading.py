"""Load a framework's advisories: ours, with an operator's on top."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from uptake.catalog.advisories.format import SHORT_SHA, AdvisoryEntry, AdvisoryFile
from uptake.catalog.files import (
    framework_named_in,
    parse_catalog_file,
    read_catalog_file,
    validated,
)
from uptake.domain.frameworks import Framework

SHIPPED = Path(__file__).with_name("frameworks")


@dataclass
class ReadCommits:
    """What the catalog says of one framework's commits, by their short ids."""

    entries: dict[str, AdvisoryEntry] = field(default_factory=dict)
    harmless: set[str] = field(default_factory=set)
    since: dt.date | None = None
    through: str | None = None

    def entry(self, sha: str) -> AdvisoryEntry | None:
        return self.entries.get(sha[:SHORT_SHA])

    def __contains__(self, sha: str) -> bool:
        return sha[:SHORT_SHA] in self.entries or sha[:SHORT_SHA] in self.harmless


def advisory_files(operator_files: Iterable[Path] = ()) -> list[Path]:
    return [*sorted(SHIPPED.glob("*.toml")), *operator_files]


def load_advisories(framework: Framework, operator_files: Iterable[Path] = ()) -> ReadCommits:
    """A later file overrules an earlier one, commit by commit. Only this framework's are parsed."""
    read = ReadCommits()
    for path in advisory_files(operator_files):
        text = read_catalog_file(path)
        if not framework.is_called(framework_named_in(path, text)):
            continue
        parsed = _parse(path, text)
        for commit in parsed.harmless:
            read.harmless.add(commit[:SHORT_SHA])
            read.entries.pop(commit[:SHORT_SHA], None)
        read.entries |= {entry.commit[:SHORT_SHA]: entry for entry in parsed.advisories}
        if parsed.since:
            read.since, read.through = min(parsed.since, read.since or parsed.since), parsed.through
    return read


@lru_cache(32)
def _parse(path: Path, text: str) -> AdvisoryFile:
    return validated(AdvisoryFile, path, parse_catalog_file(path, text))
