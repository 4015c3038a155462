"""Make the starter findings from an instance that has the real papers and histories."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from uptake.catalog.loading import Catalog, load_catalog
from uptake.domain.edition import STARTER_FILE
from uptake.domain.errors import InputError
from uptake.domain.findings import followed
from uptake.domain.starter import Starter, StarterFramework, StarterPaper
from uptake.options.reader import EXTRACTOR_VERSION
from uptake.pipeline.analysing.analysis import analyze
from uptake.pipeline.instance import Instance
from uptake.pipeline.starter.file import encode
from uptake.pipeline.starter.versions import versions_behind
from uptake.schema.reader import SCHEMA_VERSION
from uptake.store.facts.audit import load_reviewed_reports, load_reviewed_traits
from uptake.store.facts.code import repository_states
from uptake.store.facts.schemas import load_pack
from uptake.store.findings.holds import load_holds
from uptake.store.findings.implementations import load_findings
from uptake.store.ledger.decisions import load_slugs
from uptake.store.starter import export as store

CREDIT = (
    "Paper metadata: arXiv, CC0. Imported labels, traits and report statements: Taiheng Pan, "
    "From RL Papers to Framework Code, arXiv 2610.28027, CC BY 4.0; columns and values renamed."
)
# Papers that only coin a name are found by it. A full instance has too many to load quickly.
MAX_OTHER_PAPERS = 5000


@dataclass(frozen=True)
class Built:
    path: Path
    size: int
    starter: Starter
    warnings: list[str]


def build_starter(instance: Instance, path: Path | None = None) -> Built:
    """Analyses first, so that the file rests on this release's matcher and on no earlier file."""
    if instance.settings.operator_catalog:
        raise InputError("The starter findings rest on the shipped catalog. Set yours aside first.")
    catalog = load_catalog()
    own = replace(instance, settings=instance.settings.model_copy(update={"starter": False}))
    # An installation applies the corrections itself.
    analyze(own, corrections=False)
    with instance.engine.connect() as connection:
        starter = _collect(connection, catalog)
        warnings = list(_warnings(connection, starter, catalog))
    if not (starter.papers and starter.frameworks):
        raise InputError("The starter findings need papers and code. Run `uptake sync` first.")
    content, path = encode(starter), path or STARTER_FILE
    try:
        partial = path.with_name(f"{path.name}.partial")
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return Built(path, len(content), starter, warnings)


def _collect(connection: Connection, catalog: Catalog) -> Starter:
    findings = load_findings(connection, catalog.frameworks)
    sources = {method.slug: method.arxiv_id for method in findings.methods}
    option_keys: dict[str, list[str]] = {}
    for (slug, key), kind in sorted(findings.keys.items()):
        if kind == "option":
            option_keys.setdefault(slug, []).append(key)
    read = store.load_frameworks(connection, findings)
    frameworks = {name: _without_prose(found) for name, found in read.items()}
    titled, referred_to = set(), set(sources.values())
    for found in frameworks.values():
        titled |= {sources[record.method] for record in found.implementations}
        titled |= {sources[state.method] for state in found.release_states}
        titled |= {sources[pull.method] for pull in found.pulls}
        referred_to |= {mention.arxiv_id for mention in found.mentions}
        referred_to |= {arxiv_id for item in found.review_items for arxiv_id in item.candidates}
    papers = store.load_papers(connection)
    ledger = load_slugs(connection)
    return Starter(
        credit=CREDIT,
        versions=versions_behind(connection, frameworks),
        papers=[_bare(paper, titled) for paper in _choose(papers, referred_to)],
        title_words=_title_words(papers, titled),
        slugs={slug: ledger[slug] for slug in sorted(ledger) if followed(ledger, slug) in sources},
        option_keys=option_keys,
        frameworks=frameworks,
        traits=load_reviewed_traits(connection),
        reports=dict(sorted(load_reviewed_reports(connection).items())),
        schemas={name: pack for name in frameworks if (pack := load_pack(connection, name))},
    )


def _choose(papers: list[StarterPaper], referred_to: set[str | None]) -> list[StarterPaper]:
    needed, others = [], []
    for paper in papers:
        profile = paper.profile
        if profile.in_pool or profile.subject or profile.arxiv_id in referred_to:
            needed.append(paper)
        elif profile.names:
            others.append(paper)
    others.sort(key=lambda paper: paper.profile.submitted)
    return sorted(needed + others[-MAX_OTHER_PAPERS:], key=lambda paper: paper.profile.arxiv_id)


def _bare(paper: StarterPaper, titled: set[str | None]) -> StarterPaper:
    title = paper.profile.title if paper.profile.arxiv_id in titled else ""
    return replace(
        paper,
        profile=replace(paper.profile, title=title, authors=""),
        confidence=paper.confidence and round(paper.confidence, 2),
    )


def _title_words(papers: list[StarterPaper], titled: set[str | None]) -> dict[str, int]:
    profiles = (paper.profile for paper in papers if paper.profile.arxiv_id not in titled)
    titles = " ".join(profile.title for profile in profiles if profile.subject or profile.names)
    counts = Counter(re.findall(r"\w+", titles))
    return {word: counts[word] for word in sorted(counts) if counts[word] > 1}


def _without_prose(found: StarterFramework) -> StarterFramework:
    """Commit titles, quotations and people's names are not ours to ship."""
    rules = found.rules and replace(
        found.rules,
        demands=tuple(replace(demand, quote="") for demand in found.rules.demands),
        places=tuple(replace(place, quote="") for place in found.rules.places),
    )
    return replace(
        found,
        advisories=[replace(advisory, title="") for advisory in found.advisories],
        pulls=[replace(pull, title="", author="", merge_problem=None) for pull in found.pulls],
        rules=rules,
    )


def _warnings(connection: Connection, starter: Starter, catalog: Catalog) -> Iterator[str]:
    states, held = repository_states(connection), load_holds(connection)
    for framework in catalog.frameworks:
        if (found := starter.frameworks.get(framework.name)) is None:
            yield f"{framework.title} is left out: its code has not been read."
            continue
        if not any(count.heads for count in found.pull_coverage):
            yield f"{framework.title} has no pull requests: run `uptake sync pulls`."
        if states[framework.name].extractor_version != EXTRACTOR_VERSION:
            yield f"{framework.title} was read by another release: run `uptake sync code`."
        pack = starter.schemas.get(framework.name)
        if pack is None or pack.reader_version != SCHEMA_VERSION:
            yield f"{framework.title} lacks this release's schemas: run `uptake sync code`."
        if framework.name in held:
            yield f"{framework.title} has its earlier findings: the new ones await `uptake accept`."
