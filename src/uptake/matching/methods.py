"""The list of methods, and their permanent slugs."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

from uptake.catalog.entries import MethodEntry
from uptake.domain.findings import Method, SlugRecord
from uptake.domain.papers import PaperProfile
from uptake.domain.usage import Difference
from uptake.domain.vocabulary import Origin, Subject
from uptake.matching.known import Knowledge

_MAX_SLUG_CHARACTERS = 60


def slugify(name: str) -> str:
    spelled = name.replace("++", " plus plus ").replace("+", " plus ").replace("*", " star ")
    plain = unicodedata.normalize("NFKD", spelled).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9]+", plain))[:_MAX_SLUG_CHARACTERS].strip("-")


class Slugs:
    """Gives each target its slug. One that was given for another source is never taken over."""

    def __init__(self, ledger: Mapping[str, SlugRecord]) -> None:
        self.ledger = dict(ledger)
        self.of: dict[str, str] = {}

    def assign(
        self, knowledge: Knowledge, discovered: Iterable[str], reserved: Mapping[str, str]
    ) -> None:
        """`reserved` has the catalog's slugs and sources, even when it is left out."""
        for slug, source in reserved.items():
            self.ledger.setdefault(slug, SlugRecord(source))
        for slug, entry in knowledge.catalog.items():
            is_ours = self.ledger[slug].source == entry.source
            own = slug if is_ours else f"{slug}-{entry.arxiv_id or 'web'}"
            self._give(slug, own, entry.source)
        given = defaultdict(list)
        for slug, record in self.ledger.items():
            given[record.source].append(slug)
        for slug, entry in knowledge.catalog.items():
            self._redirect(entry.former_slugs, self.of[slug], entry.source)
        in_use = set(self.of.values())
        for arxiv_id in knowledge.slugs_of_paper:
            # The catalog has taken over a method that had been discovered.
            earlier = [
                s for s in given[arxiv_id] if s not in in_use and not self.ledger[s].redirects_to
            ]
            whole = knowledge.target_of(arxiv_id) or knowledge.slugs_of_paper[arxiv_id][0]
            self._redirect(earlier, self.of[whole], arxiv_id)
        papers = [knowledge.papers[arxiv_id] for arxiv_id in discovered]
        for paper in sorted(papers, key=lambda paper: (paper.submitted, paper.arxiv_id)):
            self._give(
                paper.arxiv_id, self._discovered_slug(paper, given, reserved), paper.arxiv_id
            )

    def _discovered_slug(
        self, paper: PaperProfile, given: Mapping[str, list[str]], reserved: Mapping[str, str]
    ) -> str:
        plain = slugify(paper.names[0].name) if paper.names else ""
        earlier = given.get(paper.arxiv_id, [])
        if plain in earlier and not self.ledger[plain].redirects_to:
            return plain
        if kept := sorted(slug for slug in earlier if slug not in reserved):
            return min(kept, key=lambda slug: self.ledger[slug].redirects_to is not None)
        if plain and plain not in self.ledger:
            return plain
        return f"{plain or 'paper'}-{paper.arxiv_id.replace('/', '-')}"

    def _give(self, target: str, slug: str, source: str) -> None:
        self.of[target] = slug
        self.ledger[slug] = SlugRecord(source)

    def _redirect(self, slugs: Iterable[str], to: str, source: str) -> None:
        for slug in slugs:
            self.ledger[slug] = SlugRecord(self.ledger.get(slug, SlugRecord(source)).source, to)


def method_of(target: str, knowledge: Knowledge, slugs: Slugs) -> Method:
    if entry := knowledge.catalog.get(target):
        return _from_catalog(target, entry, knowledge, slugs)
    paper = knowledge.papers[target]
    main = paper.names[0] if paper.names else None
    return Method(
        slug=slugs.of[target],
        name=main.name if main else paper.title or f"arXiv {target}",
        origin=Origin.DISCOVERY,
        subject=paper.subject or Subject.RL,
        published=paper.submitted,
        arxiv_id=target,
        expansion=main.expansion if main else None,
        aliases=tuple(coined.name for coined in paper.names[1:]),
    )


def _from_catalog(target: str, entry: MethodEntry, knowledge: Knowledge, slugs: Slugs) -> Method:
    return Method(
        slug=slugs.of[target],
        name=entry.name,
        origin=Origin.CATALOG,
        subject=entry.subject,
        published=knowledge.published(target),
        arxiv_id=entry.arxiv_id,
        url=entry.url,
        expansion=entry.expansion,
        summary=entry.summary,
        aliases=entry.aliases,
        part_of=slugs.of[entry.part_of] if entry.part_of else None,
        failures=entry.failures,
        differences=tuple(
            Difference(difference.note, difference.links) for difference in entry.differences
        ),
        often_unnamed=entry.often_unnamed,
    )
