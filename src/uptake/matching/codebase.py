"""One framework's facts, arranged for matching."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.code import GitCommit, Option, OptionKind, RepositoryFacts, Span, Track
from uptake.domain.findings import Evidence
from uptake.domain.frameworks import Framework
from uptake.domain.schema import Schema
from uptake.domain.vocabulary import Tier, name_key
from uptake.matching.linking.signatures import DECLARED, OptionIdentity, Signature, signature_of
from uptake.options.paths import recipe_folders, tier_of
from uptake.options.words import leaf

# A commit this large brought in code that was written elsewhere, at some earlier time.
BULK_NEW_SOURCES = 40
BULK_CHANGED_FILES = 100
# The schema at a commit, where it has been read.
SchemaAt = Callable[[str], Schema | None]


@dataclass(frozen=True, slots=True, eq=False)
class Occurrence:
    """A span in its repository."""

    facts: RepositoryFacts
    span: Span
    in_recipe_repository: bool

    @property
    def option(self) -> Option:
        return self.span.option

    @property
    def tier(self) -> Tier:
        return Tier.RECIPE if self.in_recipe_repository else tier_of(self.span.path)

    @property
    def folders(self) -> list[str]:
        return recipe_folders(self.span.path, self.in_recipe_repository)

    @property
    def added(self) -> GitCommit:
        return self.facts.commits[self.span.first]

    @property
    def removed(self) -> GitCommit | None:
        return None if self.span.end is None else self.facts.commits[self.span.end]

    def evidence(self, reason: str, as_added: bool = False) -> Evidence:
        """Where it was added, or else where it was last seen."""
        span = self.span
        last_seen = self.facts.commits[(span.end or 0) - 1]
        commit, line = (self.added, span.first_line) if as_added else (last_seen, span.line)
        return Evidence(self.facts.name, commit.sha, span.path, line, reason)


@dataclass(frozen=True, slots=True, eq=False)
class OptionOccurrence(Occurrence):
    """An occurrence of something that a user could set or run."""

    signature: Signature


def options_in(
    facts: RepositoryFacts, track: Track, in_recipe_repository: bool = False
) -> Iterator[OptionOccurrence]:
    ends = {} if in_recipe_repository else _ends_of_stale_examples(track.spans)
    for span in track.spans:
        if signature := signature_of(span):
            end = ends.get((span.path, leaf(span.option.key))) if ends else None
            if end is not None and span.first < end and span.covers(end):
                span = replace(span, end=end)
            yield OptionOccurrence(facts, span, in_recipe_repository, signature)


def _ends_of_stale_examples(spans: Sequence[Span]) -> dict[tuple[str, str], int]:
    """An example that declares a key only to hand it on stops working when the core drops it."""
    core: dict[str, list[Span]] = defaultdict(list)
    examples: list[Span] = []
    for span in spans:
        if span.option.kind in DECLARED and "_" in (name := leaf(span.option.key)):
            (examples if tier_of(span.path) is Tier.RECIPE else core[name]).append(span)
    ends = {}
    for example in examples:
        declared = core.get(name := leaf(example.option.key), [])
        if all(span.end for span in declared) and any(s.covers(example.first) for s in declared):
            ends[example.path, name] = max(span.end or 0 for span in declared)
    return ends


def is_bulk(commit: GitCommit) -> bool:
    unreviewed = commit.pull_request is None and commit.changed_files >= BULK_CHANGED_FILES
    return commit.position == 0 or commit.new_sources >= BULK_NEW_SOURCES or unreviewed


class Codebase:
    def __init__(
        self,
        framework: Framework,
        repositories: Sequence[RepositoryFacts],
        schema_at: SchemaAt | None = None,
    ) -> None:
        self.schema_at: SchemaAt = schema_at or (lambda commit: None)
        self.framework = framework
        self.repositories = repositories
        self.main = repositories[0]
        self.options = [
            occurrence
            for facts in repositories
            for occurrence in options_in(facts, facts.history, facts is not self.main)
        ]
        self.by_identity: dict[OptionIdentity, list[OptionOccurrence]] = defaultdict(list)
        self._by_file: dict[tuple[str, str], list[OptionOccurrence]] = defaultdict(list)
        for occurrence in self.options:
            self.by_identity[occurrence.signature.identity].append(occurrence)
            self._by_file[occurrence.facts.name, occurrence.span.path].append(occurrence)
        self.citations: dict[str, list[Occurrence]] = defaultdict(list)
        for citation in self.of_kind(OptionKind.CITATION):
            self.citations[citation.option.value].append(citation)
        self._births = {
            identity: min(occurrences, key=lambda occurrence: occurrence.added.time)
            for identity, occurrences in self.by_identity.items()
        }
        self.cited_in_messages: dict[str, list[str]] = {
            commit.sha: cited
            for facts in repositories
            for commit in facts.commits
            if ("xiv" in commit.message.lower() or "/papers/" in commit.message)
            and (cited := cited_ids(commit.message))
        }
        self.cited = set(self.citations).union(*self.cited_in_messages.values())

    def of_kind(self, kind: OptionKind) -> Iterator[Occurrence]:
        for facts in self.repositories:
            spans = (span for span in facts.history.spans if span.option.kind is kind)
            yield from (Occurrence(facts, span, facts is not self.main) for span in spans)

    def birth(self, occurrence: OptionOccurrence) -> OptionOccurrence:
        """Where this framework first had the option."""
        return self._births[occurrence.signature.identity]

    def known_since(self, occurrence: OptionOccurrence) -> dt.date:
        """A root commit may squash a history, of which the older releases remain."""
        is_in_root = occurrence.span.first == 0 and occurrence.facts is self.main
        released = self._first_released.get(occurrence.signature.identity) if is_in_root else None
        return min(occurrence.added.date, released or dt.date.max)

    @cached_property
    def _first_released(self) -> dict[OptionIdentity, dt.date]:
        dates: dict[OptionIdentity, dt.date] = {}
        for released in options_in(self.main, self.main.released):
            date, identity = (
                self.main.releases[released.span.first].date,
                released.signature.identity,
            )
            dates[identity] = min(date, dates.get(identity, date))
        return dates

    @cached_property
    def titles(self) -> str:
        """The commits' titles and the paths of examples and docs, each as a `name_key`."""
        titles = {commit.subject for commit in self.main.commits}
        return " ".join(map(name_key, titles | {config.path for config in self.main.head.configs}))

    def neighbours(self, occurrence: Occurrence) -> list[OptionOccurrence]:
        return self._by_file.get((occurrence.facts.name, occurrence.span.path), [])
