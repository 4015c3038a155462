"""One framework's facts, arranged for matching."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.code import Commit, OptionKind, RepositoryFacts, Span
from uptake.domain.findings import Evidence
from uptake.domain.frameworks import Framework
from uptake.domain.vocabulary import Tier
from uptake.matching.linking.forms import Form, form_of
from uptake.options.paths import recipe_folders, tier_of

# A commit this large brought in code that was written elsewhere, at some earlier time.
BULK_NEW_SOURCES = 40
BULK_CHANGED_FILES = 100


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    """A span in its repository."""

    facts: RepositoryFacts
    span: Span
    in_recipe_repository: bool

    @property
    def tier(self) -> Tier:
        return Tier.RECIPE if self.in_recipe_repository else tier_of(self.span.path)

    @property
    def folders(self) -> list[str]:
        return recipe_folders(self.span.path, self.in_recipe_repository)

    @property
    def added(self) -> Commit:
        return self.facts.commits[self.span.first]

    @property
    def removed(self) -> Commit | None:
        return None if self.span.end is None else self.facts.commits[self.span.end]

    def evidence(self, reason: str, as_added: bool = False) -> Evidence:
        """Where it was added, or else where it was last seen."""
        span = self.span
        last_seen = self.facts.commits[(span.end or 0) - 1]
        commit, line = (self.added, span.first_line) if as_added else (last_seen, span.line)
        return Evidence(self.facts.name, commit.sha, span.path, line, reason)


Way = tuple[Site, Form]


def is_bulk(commit: Commit) -> bool:
    unreviewed = commit.pull_request is None and commit.changed_files >= BULK_CHANGED_FILES
    return commit.position == 0 or commit.new_sources >= BULK_NEW_SOURCES or unreviewed


class Codebase:
    def __init__(self, framework: Framework, repositories: Sequence[RepositoryFacts]) -> None:
        self.framework = framework
        self.repositories = repositories
        self.main = repositories[0]
        self.ways: list[Way] = []
        self.by_identity: dict[tuple[str, str], list[Site]] = defaultdict(list)
        self.by_file: dict[tuple[str, str], list[Way]] = defaultdict(list)
        self.citations: dict[str, list[Site]] = defaultdict(list)
        for site in self.sites():
            if form := form_of(site.span):
                self.ways.append((site, form))
                self.by_identity[form.identity].append(site)
                self.by_file[site.facts.name, site.span.path].append((site, form))
            elif site.span.option.kind is OptionKind.CITATION:
                self.citations[site.span.option.value].append(site)
        self._births = {
            identity: min(sites, key=lambda site: site.added.time)
            for identity, sites in self.by_identity.items()
        }
        self.cited_in_messages: dict[str, list[str]] = {
            commit.sha: cited
            for facts in repositories
            for commit in facts.commits
            if ("xiv" in commit.message.lower() or "/papers/" in commit.message)
            and (cited := cited_ids(commit.message))
        }
        self.cited = set(self.citations).union(*self.cited_in_messages.values())

    def sites(self) -> Iterator[Site]:
        for facts in self.repositories:
            for span in facts.history.spans:
                yield Site(facts, span, facts is not self.main)

    def birth(self, form: Form) -> Site:
        """Where this framework first had the option."""
        return self._births[form.identity]

    def known_since(self, site: Site) -> dt.date:
        """A root commit may squash a history, of which the older releases remain."""
        form = form_of(site.span) if site.span.first == 0 and site.facts is self.main else None
        released = self._first_released.get(form.identity) if form else None
        return min(site.added.date, released or dt.date.max)

    @cached_property
    def _first_released(self) -> dict[tuple[str, str], dt.date]:
        dates: dict[tuple[str, str], dt.date] = {}
        for span in self.main.released.spans:
            if form := form_of(span):
                date = self.main.releases[span.first].date
                dates[form.identity] = min(date, dates.get(form.identity, date))
        return dates

    def neighbours(self, site: Site) -> list[Way]:
        return self.by_file[site.facts.name, site.span.path]
