"""Let the starter findings stand in, within one analysis, for what has not been synced."""

import datetime as dt
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from uptake.analysis.starter_merging import current_slugs, with_starter_code, with_starter_slugs
from uptake.domain.findings import Findings, SlugRecord
from uptake.domain.frameworks import Framework
from uptake.domain.papers import PaperProfile
from uptake.domain.pulls import JudgedPull, PullCoverage
from uptake.domain.rules import ContributionRules
from uptake.domain.starter import Starter, StarterPaper, StarterShare
from uptake.domain.vocabulary import IN_THE_CODE, PullState

_NOT_HARVESTED = "It was not among the papers that arXiv gave this instance."


@dataclass(frozen=True)
class StandIn:
    """`papers` and `frameworks` are those that the instance lacks."""

    starter: Starter
    papers: Sequence[StarterPaper]
    frameworks: Sequence[str]

    @classmethod
    def of(
        cls,
        starter: Starter,
        tracked: Sequence[Framework],
        read_repositories: Collection[str],
        own_papers: Collection[str],
        has_harvested: bool,
    ) -> "StandIn":
        papers = [paper for paper in starter.papers if paper.profile.arxiv_id not in own_papers]
        if has_harvested:
            # The pool is now the instance's own, but a method keeps its page.
            sources = {record.source for record in starter.slugs.values()}
            papers = [_out_of_pool(paper) for paper in papers if paper.profile.arxiv_id in sources]
        unread = (f.name for f in tracked if not set(f.repositories).issubset(read_repositories))
        return cls(starter, papers, [name for name in unread if name in starter.frameworks])

    @cached_property
    def papers_matter(self) -> bool:
        """Those that cannot be taken for a method are no reason to match twice."""
        sources = {record.source for record in self.starter.slugs.values()}
        profiles = (paper.profile for paper in self.papers)
        return any(
            paper.in_pool or paper.subject or paper.arxiv_id in sources for paper in profiles
        )

    @property
    def rules(self) -> dict[str, ContributionRules]:
        found = self.starter.frameworks
        return {name: rules for name in self.frameworks if (rules := found[name].rules)}

    def ledger(self, own: Mapping[str, SlugRecord]) -> dict[str, SlugRecord]:
        is_needed = self.papers or self.frameworks
        return with_starter_slugs(own, self.starter) if is_needed else dict(own)

    def profiles(self, own: Sequence[PaperProfile]) -> list[PaperProfile]:
        profiles = [*own, *(paper.profile for paper in self.papers)]
        return sorted(profiles, key=lambda profile: profile.arxiv_id)

    def profiles_to_match(self, own: Sequence[PaperProfile]) -> list[PaperProfile]:
        """The matcher tells a name from a common word by titles, and most of ours have none.

        One more profile, of no paper, has their words, and fewer as the real papers arrive.
        """
        if not self.papers_matter:
            return list(own)
        share, counts = len(self.papers) / len(self.starter.papers), self.starter.title_words
        words = "".join(f"{word} " * round(count * share) for word, count in counts.items())
        return [PaperProfile("no paper", words, dt.date.min), *self.profiles(own)]

    def merged_with(self, findings: Findings) -> Findings:
        return with_starter_code(findings, self.starter, self.frameworks)

    def pulls(
        self,
        findings: Findings,
        own_coverage: Sequence[PullCoverage],
        merged: Mapping[str, Collection[int]],
    ) -> tuple[list[JudgedPull], list[PullCoverage]]:
        """For the repositories whose heads the instance has not read."""
        unread = {name for copy in findings.frameworks for name in copy.framework.repositories}
        unread -= {count.repository for count in own_coverage if count.heads}
        slugs = current_slugs(self.starter, findings)
        present = {
            (found.framework, found.method)
            for found in findings.implementations
            if found.status in IN_THE_CODE
        }
        pulls, coverage = [], []
        for copy in findings.frameworks:
            if not (lent := self.starter.frameworks.get(copy.framework.name)):
                continue
            coverage += [c for c in lent.pull_coverage if c.repository in unread and c.heads]
            for pull in lent.pulls:
                slug, is_merged = (
                    slugs.get(pull.method),
                    pull.number in merged.get(pull.repository, ()),
                )
                if slug and pull.repository in unread and not is_merged:
                    # Code that is newer than the starter may have overtaken it.
                    is_over = pull.state is PullState.UNMERGED and (pull.framework, slug) in present
                    state = PullState.SUPERSEDED if is_over else pull.state
                    pulls.append(replace(pull, method=slug, state=state))
        return pulls, coverage

    def share(
        self, findings: Findings, lent_coverage: Sequence[PullCoverage], own: Findings | None
    ) -> StarterShare:
        """`own` is what is found without the starter's papers, where they matter."""
        parts = {("code", name): self.starter.frameworks[name].as_of for name in self.frameworks}
        for count in sorted(lent_coverage, key=lambda count: count.as_of):
            parts.setdefault(("pulls", count.framework), count.as_of)
        if self.papers:
            parts["papers", ""] = self.starter.newest_paper
        if own is None:
            read = (f for f in findings.implementations if f.framework not in self.frameworks)
            own = replace(findings, implementations=list(read) if parts else [])
        unseen = {method.slug for method in findings.methods if self.frameworks}
        return StarterShare(
            parts, unseen.difference(current_slugs(self.starter, findings).values()), own
        )


def _out_of_pool(paper: StarterPaper) -> StarterPaper:
    reason = paper.out_of_pool_reason or _NOT_HARVESTED
    return replace(paper, profile=replace(paper.profile, in_pool=False), out_of_pool_reason=reason)
