"""Everything on a method's page."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import Field
from sqlalchemy import select

from uptake.domain.vocabulary import Status, name_key
from uptake.queries.audit.reports import ReportStatement, statements_about
from uptake.queries.base import columns
from uptake.queries.errors import MethodMovedError, NotFoundError
from uptake.queries.failure.summary import Claim, claims_of
from uptake.queries.framework.targets import Target
from uptake.queries.implementation.status import IN_THE_CODE
from uptake.queries.implementation.support import Support, supports
from uptake.queries.lookup.spelling import spelled_like
from uptake.queries.method import summary as methods
from uptake.queries.method.check import Match, Named, Part, method_matches
from uptake.queries.method.standing import Discussion, discussions, standing
from uptake.queries.method.summary import MethodSummary
from uptake.queries.method.timeline import Milestone, timeline
from uptake.queries.paper import mentions
from uptake.queries.paper.mentions import Citation
from uptake.queries.snapshot import Snapshot
from uptake.store.tables.findings import MethodKeyRow


class MethodDetail(MethodSummary):
    verdict: str = Field(description="How many frameworks have it, in a sentence.")
    standing: str = Field(description="Where it landed and where it is stuck, in a sentence.")
    timeline: list[Milestone] = Field(description="Oldest first.")
    discussions: list[Discussion]
    addresses: list[Claim]
    frameworks: list[Support]
    parts: list[Part]
    whole: Named | None = Field(description="The method that this one is a part of.")
    namesakes: list[Named]
    mentions: list[Citation]
    model_reports: list[ReportStatement]

    @property
    def with_a_story(self) -> list[Support]:
        """Those that have it come first."""
        told = filter(_has_a_story, self.frameworks)
        return sorted(told, key=lambda support: support.status not in IN_THE_CODE)

    @property
    def without_a_story(self) -> list[Support]:
        return [support for support in self.frameworks if not _has_a_story(support)]

    @property
    def silent(self) -> list[Discussion]:
        return [discussion for discussion in self.discussions if discussion.attention == "none"]

    @property
    def unread(self) -> list[Discussion]:
        return [d for d in self.discussions if d.attention == "not_synced" or not d.as_of]

    @property
    def talking(self) -> list[Discussion]:
        return [discussion for discussion in self.discussions if discussion.mentions]


def _has_a_story(support: Support) -> bool:
    told = support.history, support.versions, support.correction, support.proposals, support.enable
    return any(told)


def find_method(snapshot: Snapshot, slug: str) -> MethodSummary:
    known = methods.every_method(snapshot)
    if slug not in known:
        if (current := methods.current_slug(snapshot, slug.lower())) in known:
            raise MethodMovedError(slug, current)
        near = [method.slug for method in spelled_like(snapshot, slug)]
        raise NotFoundError(f"No method has the slug {slug}.", near)
    return known[slug]


def method_detail(snapshot: Snapshot, slug: str, targets: Sequence[Target]) -> MethodDetail:
    known, method = methods.every_method(snapshot), find_method(snapshot, slug)
    [match] = method_matches(snapshot, [method], targets)
    namesakes = snapshot.remember(_load_names).get(name_key(method.name), set())
    on_branches = match.frameworks
    if any(target.release for target in targets):
        branches = [Target(target.framework) for target in targets]
        on_branches = supports(snapshot, [method], branches)[slug]
    talk = discussions(snapshot, method, on_branches)
    return MethodDetail(
        **vars(method),
        verdict=summarize(match.frameworks) + _how_complete(match),
        standing=standing(method, on_branches, talk),
        timeline=timeline(snapshot, method, on_branches),
        discussions=talk,
        addresses=claims_of(snapshot, slug),
        frameworks=match.frameworks,
        parts=match.parts,
        whole=Named.of(known[method.part_of]) if method.part_of in known else None,
        namesakes=[
            Named.of(known[other]) for other in sorted(namesakes - {slug}) if other in known
        ],
        mentions=mentions.of_paper(snapshot, method.arxiv_id),
        model_reports=statements_about(snapshot, slug),
    )


def _load_names(snapshot: Snapshot) -> dict[str, set[str]]:
    key, slugs = columns(MethodKeyRow), defaultdict(set)
    query = select(key.key, key.method).where(key.kind != "option")
    for name, slug in snapshot.connection.execute(query):
        slugs[name].add(slug)
    return slugs


def _how_complete(match: Match) -> str:
    """A framework may offer a whole by name and still lack some of its parts.

    Where a profile has judged that, the verdict says it already.
    """
    if any(support.has_profiled_block for support in match.frameworks):
        return ""
    parts = match.parts
    by_framework = zip(*(part.frameworks for part in parts), strict=True)
    counts = [sum(support.status in IN_THE_CODE for support in column) for column in by_framework]
    if not any(counts):
        return ""
    if len(counts) == 1:
        return f" We found {counts[0]} of its {len(parts)} parts."
    return f" We found all {len(parts)} parts in {counts.count(len(parts)) or 'none'}."


def summarize(supports: Sequence[Support]) -> str:
    """One sentence for all frameworks, which keeps the unknown ones apart from the rest."""
    if len(supports) == 1:
        [only] = supports
        where = f"{only.title} {only.release or ''}".strip()
        is_partial = only.is_partial and only.status in IN_THE_CODE
        return f"{'Only in part' if is_partial else only.status.capitalize()} in {where}."
    partly = [
        support for support in supports if support.is_partial and support.status in IN_THE_CODE
    ]
    statuses = [support.status for support in supports if support not in partly]
    total, unknown = len(supports), statuses.count(Status.UNKNOWN)
    if unknown == total:
        return "We cannot tell yet for any framework."
    if available := statuses.count(Status.AVAILABLE):
        opening = f"Available in {available} of {total} frameworks"
    elif partly:
        opening = f"Whole in none of {total} frameworks"
    elif Status.UNRELEASED in statuses:
        was_released = any(support.first_release for support in supports)
        opening = "In no latest release" if was_released else "In no release yet"
    elif (absent := statuses.count(Status.ABSENT)) < total:
        opening = f"Absent from {absent} of {total} frameworks"
    else:
        opening = f"None of the {total} frameworks has it"
    rest = [
        f"{status} in {statuses.count(status)}"
        for status in Status
        if status in statuses and status not in (Status.AVAILABLE, Status.ABSENT)
    ]
    return "; ".join([opening, *[f"in part in {len(partly)}"] * bool(partly), *rest]) + "."
