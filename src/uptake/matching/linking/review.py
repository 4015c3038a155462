"""What the matcher would not decide, and the catalog lines that would settle it."""

import json
from collections.abc import Iterable, Iterator

from uptake.catalog.spellings import Spelling
from uptake.domain.code import OptionKind
from uptake.domain.findings import Doubt, ReviewItem
from uptake.matching.codebase import Site
from uptake.matching.history.evidence import describe
from uptake.matching.known import Candidate, Knowledge
from uptake.matching.linking.by_spelling import SpellingIndex
from uptake.matching.linking.forms import Form, Shape
from uptake.matching.linking.linker import Linker
from uptake.matching.linking.links import Link, Rule

_MAX_CANDIDATES = 6


def review_items(linker: Linker, not_methods: Iterable[Spelling]) -> list[ReviewItem]:
    settled = SpellingIndex((each, Link("", Rule.SPELLING, 0)) for each in not_methods)
    open_ways = {
        site: form
        for site, form in linker.unlinked()
        if site.span.end is None and not any(settled.matches(site.span, form))
    }
    items: dict[str, ReviewItem] = {}
    for site, form, candidates in [*_ambiguous(linker, open_ways), *_unknown(linker, open_ways)]:
        doubt = Doubt.AMBIGUOUS_NAME if candidates else Doubt.UNKNOWN_OPTION
        reason = "Its name is not decided" if candidates else "It chooses no known method"
        candidates = candidates[:_MAX_CANDIDATES]
        items.setdefault(
            form.value,
            ReviewItem(
                doubt=doubt,
                framework=linker.codebase.framework.name,
                option=describe(site.span),
                date=linker.codebase.birth(form).added.date,
                evidence=site.evidence(reason),
                candidates=tuple(each.arxiv_id for each in candidates if each.arxiv_id),
                catalog_lines=_catalog_lines(linker.knowledge, form, candidates),
            ),
        )
    return list({item.option: item for item in items.values()}.values())


def _ambiguous(
    linker: Linker, open_ways: dict[Site, Form]
) -> Iterator[tuple[Site, Form, list[Candidate]]]:
    for usage, candidates in linker.toss_ups:
        uses = [(site, use) for site, use in usage.uses if use.is_whole and site in open_ways]
        if uses:
            site, _ = min(uses, key=lambda each: each[1].rank)
            yield site, open_ways[site], candidates


def _unknown(
    linker: Linker, open_ways: dict[Site, Form]
) -> Iterator[tuple[Site, Form, list[Candidate]]]:
    """Values of a key whose other values are methods, and trainers named by an acronym."""
    choices = [form for (_, form), _ in linker.linked() if form.shape is Shape.CHOICE]
    selectors = {form.identity[0] for form in choices if form.is_selector}
    explained = {form.value for form in choices}
    for site, form in open_ways.items():
        option = site.span.option
        is_choice = form.shape is Shape.CHOICE and form.identity[0] in selectors
        is_trainer = form.shape is Shape.CLASS and option.value.endswith("POTrainer")
        is_new = form.value not in explained and option.kind is not OptionKind.DOCUMENTED
        if is_new and (is_choice or (is_trainer and form.value.count("_") == 1)):
            yield site, form, []


def _catalog_lines(knowledge: Knowledge, form: Form, candidates: list[Candidate]) -> str:
    spelling = json.dumps(f"{form.identity[0]}={form.value}")
    name = form.value.removesuffix("_trainer")
    blocks = [f"# If it is no published method:\nnot_methods = [{spelling}]"]
    for candidate in candidates:
        if candidate.in_catalog:
            entry = f"[methods.{candidate.target}]"
        else:
            slug = f"{name}-{candidate.arxiv_id}".replace("_", "-").replace(".", "-")
            shown = json.dumps(knowledge.names_of(candidate.target)[0], ensure_ascii=False)
            entry = f'[methods.{slug}]\nname = {shown}\narxiv_id = "{candidate.arxiv_id}"'
        source = candidate.arxiv_id or candidate.target
        blocks.append(f"# Or, if it is the method of {source}:\n{entry}\noptions = [{spelling}]")
    if not candidates:
        entry = (
            f'[methods.{name.replace("_", "-")}]\nname = "{name.upper()}"\narxiv_id = "YYMM.NNNNN"'
        )
        blocks.append(f"# Or, with its paper's id filled in:\n{entry}\noptions = [{spelling}]")
    return "\n\n".join(blocks)
