"""Give a framework whose code has not been read the starter's findings."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from uptake.domain.findings import Findings, FrameworkCopy, SlugRecord, followed
from uptake.domain.starter import Starter


def with_starter_slugs(ledger: Mapping[str, SlugRecord], starter: Starter) -> dict[str, SlugRecord]:
    """A slug that the instance has given stands, and a source that it has named keeps its name."""
    merged, named = dict(ledger), {record.source for record in ledger.values()}
    for slug, record in starter.slugs.items():
        if record.source not in named and not record.redirects_to:
            merged[f"{slug}-{record.source.replace('/', '-')}" if slug in merged else slug] = record
    for slug, record in starter.slugs.items():
        target = merged.get(record.redirects_to or "")
        if target and target.source == starter.slugs[record.redirects_to or ""].source:
            merged.setdefault(slug, record)
    return merged


def current_slugs(starter: Starter, findings: Findings) -> dict[str, str]:
    """From the starter's slug for each method to this instance's."""
    known = {method.slug for method in findings.methods}
    of_paper = {each.arxiv_id: each.slug for each in findings.methods if not each.part_of}
    slugs = {}
    for slug, record in starter.slugs.items():
        ours = findings.slugs.get(slug)
        is_same = ours is not None and ours.source == record.source
        current = followed(findings.slugs, slug) if is_same else of_paper.get(record.source)
        if current and current in known:
            slugs[slug] = current
    return slugs


def merge_frameworks(findings: Findings, starter: Starter, names: Iterable[str]) -> None:
    slugs = current_slugs(starter, findings)
    places = {copy.framework.name: index for index, copy in enumerate(findings.frameworks)}
    for name in names:
        found, framework = starter.frameworks[name], findings.frameworks[places[name]].framework
        findings.frameworks[places[name]] = FrameworkCopy(
            framework, found.as_of, found.head, found.releases, found.unread_files
        )
        used = {each.method for each in found.implementations}
        used |= {each.method for each in found.release_states}
        # Where two methods have become one, the findings of one of them stand for it.
        chosen = {slugs[slug]: slug for slug in sorted(used & slugs.keys())}
        renamed = {old: new for new, old in chosen.items()}
        findings.implementations += _renamed(found.implementations, renamed)
        findings.release_states += _renamed(found.release_states, renamed)
        findings.fixes += _renamed(found.fixes, renamed)
        findings.mentions += found.mentions
        findings.review_items += found.review_items
        for old, new in renamed.items():
            for key in starter.option_keys.get(old, ()):
                findings.keys.setdefault((new, key), "option")


def _renamed(records: Iterable[Any], slugs: Mapping[str, str]) -> list[Any]:
    return [
        each if slugs[each.method] == each.method else replace(each, method=slugs[each.method])
        for each in records
        if each.method in slugs
    ]
