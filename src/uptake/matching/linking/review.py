"""What the matcher would not decide, and the catalog lines that would settle it."""

from collections.abc import Collection, Iterable, Iterator

from uptake.catalog.spellings import Spelling
from uptake.domain.code import OptionKind
from uptake.domain.findings import Doubt, ReviewItem
from uptake.matching.codebase import OptionOccurrence
from uptake.matching.history.evidence import describe
from uptake.matching.known import MethodCandidate
from uptake.matching.linking.by_spelling import SpellingIndex
from uptake.matching.linking.links import MethodLink, Rule
from uptake.matching.linking.resolver import FrameworkLinks
from uptake.matching.linking.settled import settling_lines
from uptake.matching.linking.signatures import Shape

_MAX_CANDIDATES = 6


def review_items(links: FrameworkLinks, not_methods: Iterable[Spelling]) -> list[ReviewItem]:
    settled = SpellingIndex(
        (spelling, MethodLink("", Rule.SPELLING, 0)) for spelling in not_methods
    )
    undecided = dict.fromkeys(
        occurrence
        for occurrence in links.unlinked
        if occurrence.span.end is None
        and not any(settled.matches(occurrence.span, occurrence.signature))
    )
    items: dict[str, ReviewItem] = {}
    for occurrence, candidates in [*_ambiguous(links, undecided), *_unknown(links, undecided)]:
        doubt = Doubt.AMBIGUOUS_NAME if candidates else Doubt.UNKNOWN_OPTION
        reason = "Its name is not decided" if candidates else "It chooses no known method"
        candidates = candidates[:_MAX_CANDIDATES]
        items.setdefault(
            occurrence.signature.value,
            ReviewItem(
                doubt=doubt,
                framework=links.codebase.framework.name,
                option=describe(occurrence.span),
                date=links.codebase.birth(occurrence).added.date,
                evidence=occurrence.evidence(reason),
                candidates=tuple(
                    candidate.arxiv_id for candidate in candidates if candidate.arxiv_id
                ),
                catalog_lines=settling_lines(links.codebase.framework.name, occurrence, candidates),
            ),
        )
    return list({item.option: item for item in items.values()}.values())


def _ambiguous(
    links: FrameworkLinks, undecided: Collection[OptionOccurrence]
) -> Iterator[tuple[OptionOccurrence, list[MethodCandidate]]]:
    for usage, candidates in links.toss_ups:
        uses = [
            named for named in usage.uses if named.use.is_whole and named.occurrence in undecided
        ]
        if uses:
            yield min(uses, key=lambda named: named.use.rank).occurrence, candidates


def _unknown(
    links: FrameworkLinks, undecided: Collection[OptionOccurrence]
) -> Iterator[tuple[OptionOccurrence, list[MethodCandidate]]]:
    """Values of a key whose other values are methods, and trainers named by an acronym."""
    choices = [
        occurrence.signature
        for occurrence, _ in links.linked
        if occurrence.signature.shape is Shape.CHOICE
    ]
    selectors = {signature.identity[0] for signature in choices if signature.is_selector}
    explained = {signature.value for signature in choices}
    for occurrence in undecided:
        option, signature = occurrence.option, occurrence.signature
        is_choice = signature.shape is Shape.CHOICE and signature.identity[0] in selectors
        is_trainer = signature.shape is Shape.CLASS and option.value.endswith("POTrainer")
        is_new = signature.value not in explained and option.kind is not OptionKind.DOCUMENTED
        if is_new and (is_choice or (is_trainer and signature.value.count("_") == 1)):
            yield occurrence, []
