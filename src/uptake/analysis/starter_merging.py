"""Give a framework whose code has not been read the starter's findings."""

from collections.abc import Collection, Mapping
from dataclasses import replace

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
    of_paper = {method.arxiv_id: method.slug for method in findings.methods if not method.part_of}
    slugs = {}
    for slug, record in starter.slugs.items():
        ours = findings.slugs.get(slug)
        is_same = ours is not None and ours.source == record.source
        current = followed(findings.slugs, slug) if is_same else of_paper.get(record.source)
        if current and current in known:
            slugs[slug] = current
    return slugs


def with_starter_code(findings: Findings, starter: Starter, names: Collection[str]) -> Findings:
    lent, slugs = Findings(), current_slugs(starter, findings)
    for framework in (copy.framework for copy in findings.frameworks):
        if framework.name in names:
            found = starter.frameworks[framework.name]
            lent.frameworks.append(
                FrameworkCopy(
                    framework, found.as_of, found.head, found.releases, found.unread_files
                )
            )
            lent.implementations += found.implementations
            lent.release_states += found.release_states
            lent.advisories += found.advisories
            lent.advisory_coverage += found.advisory_coverage
            lent.mentions += found.mentions
            lent.review_items += found.review_items
    keys = {
        (slugs[slug], key): "option"
        for slug in lent.slugs_in_use & slugs.keys()
        for key in starter.option_keys.get(slug, ())
    }
    return replace(findings.with_frameworks_of(lent.renamed(slugs)), keys=keys | findings.keys)
