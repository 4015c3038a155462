"""Let the starter findings stand in, within one analysis, for what has not been synced."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from uptake.catalog.loading import Catalog
from uptake.domain.code import RepositoryFacts
from uptake.domain.findings import Findings, SlugRecord, followed
from uptake.domain.frameworks import Framework
from uptake.domain.papers import PaperProfile
from uptake.domain.starter import Starter, StarterPaper
from uptake.domain.vocabulary import PullState, Status
from uptake.matching.corrections import apply_corrections
from uptake.matching.matcher import match
from uptake.pipeline.starter.merging import current_slugs, merge_frameworks, with_starter_slugs
from uptake.store.starter import rows as store

_NOT_HARVESTED = "It was not among the papers that arXiv gave this instance."


class StandIn:
    """With an empty `starter`, it only takes out what stood in before."""

    def __init__(
        self,
        connection: Connection,
        starter: Starter,
        frameworks: Sequence[Framework],
        facts: Mapping[str, RepositoryFacts],
    ) -> None:
        self._starter, self._tracked, self._facts = starter, frameworks, facts
        self._harvested = store.has_harvested(connection)
        self._papers = self._missing_papers(connection) if starter.papers else []
        self._own = Findings()
        # The others cannot be taken for a method, so they are no reason to match twice.
        sources = {record.source for record in starter.slugs.values()}
        self._papers_matter = any(
            each.in_pool or each.subject or each.arxiv_id in sources
            for each in (paper.profile for paper in self._papers)
        )
        self.frameworks = [
            each.name
            for each in frameworks
            if each.name in starter.frameworks and not facts.keys() >= set(each.repositories)
        ]

    def ledger(self, own: Mapping[str, SlugRecord]) -> dict[str, SlugRecord]:
        is_needed = self._papers or self.frameworks
        return with_starter_slugs(own, self._starter) if is_needed else dict(own)

    def profiles(self, own: Sequence[PaperProfile]) -> list[PaperProfile]:
        profiles = [*own, *(each.profile for each in self._papers)]
        return sorted(profiles, key=lambda each: each.arxiv_id)

    def profiles_to_match(self, own: Sequence[PaperProfile]) -> list[PaperProfile]:
        """The matcher tells a name from a common word by titles, and most of ours have none.

        One more profile, of no paper, has their words, and fewer as the real papers arrive.
        """
        if not self._papers_matter:
            return list(own)
        share, counts = len(self._papers) / len(self._starter.papers), self._starter.title_words
        words = "".join(f"{word} " * round(count * share) for word, count in counts.items())
        return [PaperProfile("", words, dt.date.min), *self.profiles(own)]

    def merge_into(self, findings: Findings) -> None:
        merge_frameworks(findings, self._starter, self.frameworks)

    def match_without(
        self, own: Sequence[PaperProfile], findings: Findings, catalog: Catalog, corrections: bool
    ) -> None:
        """Exports owe nothing to starter papers, not even a doubt that one of them raised."""
        if not (self._papers_matter and self._facts):
            return
        self._own = match(self._tracked, self._facts, own, catalog, findings.slugs)
        known, slugs = {each.slug for each in self._own.methods}, self._own.slugs
        if corrections:
            fitting = (e for e in catalog.corrections if followed(slugs, e.method) in known)
            apply_corrections(self._own, fitting)

    def save(
        self, connection: Connection, findings: Findings, merged: Mapping[str, Collection[int]]
    ) -> None:
        """Call it once the instance's own pull requests and rules are saved."""
        starter, slugs = self._starter, current_slugs(self._starter, findings)
        store.replace_papers(connection, self._papers)
        standing = [starter.frameworks[name] for name in self.frameworks]
        store.add_rules(connection, [each.rules for each in standing if each.rules])
        parts = {("code", name): starter.frameworks[name].as_of for name in self.frameworks}
        parts |= self._save_pulls(connection, findings, slugs, merged)
        if self._papers:
            parts["papers", ""] = starter.newest_paper
        unseen = {each.slug for each in findings.methods}.difference(slugs.values())
        own = self._own
        if parts and not self._papers_matter:
            found = [e for e in findings.implementations if e.framework not in self.frameworks]
            own = replace(findings, implementations=found)
        store.record_parts(connection, parts, unseen if self.frameworks else (), own)

    def _missing_papers(self, connection: Connection) -> list[StarterPaper]:
        held = store.own_paper_ids(connection)
        missing = [each for each in self._starter.papers if each.profile.arxiv_id not in held]
        if not self._harvested:
            return missing
        # The pool is now the instance's own, but a method keeps its page.
        sources = {record.source for record in self._starter.slugs.values()}
        return [_out_of_pool(each) for each in missing if each.profile.arxiv_id in sources]

    def _save_pulls(
        self,
        connection: Connection,
        findings: Findings,
        slugs: Mapping[str, str],
        merged: Mapping[str, Collection[int]],
    ) -> dict[tuple[str, str], dt.date]:
        read, parts = store.repositories_with_heads(connection), {}
        present = {
            (each.framework, each.method)
            for each in findings.implementations
            if each.status != Status.REMOVED
        }
        for framework in self._tracked:
            if (found := self._starter.frameworks.get(framework.name)) is None:
                continue
            unread = set(framework.repositories) - read
            coverage = [e for e in found.pull_coverage if e["repository"] in unread and e["heads"]]
            pulls = []
            for pull in (e for e in found.pulls if e["repository"] in unread):
                slug = slugs.get(pull["method"])
                if slug is None or pull["number"] in merged.get(pull["repository"], ()):
                    continue
                # Code that is newer than the starter may have overtaken it.
                is_over = pull["state"] == PullState.UNMERGED and (framework.name, slug) in present
                state = PullState.SUPERSEDED if is_over else pull["state"]
                pulls.append(dict(pull, method=slug, state=state))
            store.add_pulls(connection, pulls, coverage)
            if coverage:
                oldest = min(each["as_of"] for each in coverage)
                parts["pulls", framework.name] = dt.date.fromisoformat(oldest)
        return parts


def _out_of_pool(paper: StarterPaper) -> StarterPaper:
    reason = paper.out_of_pool_reason or _NOT_HARVESTED
    return replace(paper, profile=replace(paper.profile, in_pool=False), out_of_pool_reason=reason)
