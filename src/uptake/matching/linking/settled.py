"""What an operator decided of the options that /review asks about, in one framework each."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from uptake.catalog.entries import SettledEntry
from uptake.domain.findings import ReviewItem
from uptake.matching.codebase import Codebase, OptionOccurrence
from uptake.matching.history.evidence import describe
from uptake.matching.known import Knowledge, MethodCandidate
from uptake.matching.linking.links import MethodLink, Rank, Rule
from uptake.matching.linking.signatures import OptionIdentity, Shape


@dataclass(frozen=True, slots=True)
class SettledLink:
    entry: SettledEntry
    identity: OptionIdentity
    link: MethodLink

    def holds_for(self, occurrence: OptionOccurrence) -> bool:
        is_there = self.entry.path in (None, occurrence.span.path)
        return is_there and occurrence.signature.identity == self.identity


def settled_links(
    codebase: Codebase, knowledge: Knowledge, entries: Iterable[SettledEntry]
) -> Iterator[SettledLink]:
    """An entry gives none until both its option and its paper have been read."""
    for entry in entries:
        if not (target := _target(entry, knowledge)):
            continue
        identities = {
            occurrence.signature.identity
            for occurrence in codebase.options
            if entry.is_about(codebase.framework.name, describe(occurrence.span))
        }
        link = MethodLink(target, Rule.SETTLED, Rank.SPELLING)
        yield from (SettledLink(entry, identity, link) for identity in sorted(identities))


def unsettled(items: Iterable[ReviewItem], entries: Sequence[SettledEntry]) -> list[ReviewItem]:
    return [
        item
        for item in items
        if not any(entry.is_about(item.framework, item.option) for entry in entries)
    ]


def settling_lines(
    framework: str, occurrence: OptionOccurrence, candidates: Sequence[MethodCandidate]
) -> str:
    """Alternatives, of which the operator takes one. Each may follow any other entry."""
    entry = f"[[settled]]\nframework = {_quoted(framework)}"
    entry += f"\noption = {_quoted(describe(occurrence.span))}"
    blocks = [f"# If it is no published method:\n{entry}"]
    if occurrence.signature.shape not in (Shape.CHOICE, Shape.KEY):
        # A framework has many a `main.py`.
        entry += f"\npath = {_quoted(occurrence.span.path)}"
    for candidate in candidates:
        source = f"{'method' if candidate.in_catalog else 'arxiv_id'} = {_quoted(candidate.target)}"
        name = candidate.arxiv_id or candidate.target
        blocks.append(f"# Or, if it is the method of {name}:\n{entry}\n{source}")
    if not candidates:
        blocks.append(f'# Or, with its paper\'s id filled in:\n{entry}\narxiv_id = "YYMM.NNNNN"')
    return "\n\n".join(blocks)


def _target(entry: SettledEntry, knowledge: Knowledge) -> str | None:
    if not entry.arxiv_id:
        return entry.method
    if entry.arxiv_id in knowledge.slugs_of_paper:
        return knowledge.target_of(entry.arxiv_id)
    return entry.arxiv_id if entry.arxiv_id in knowledge.papers else None


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
