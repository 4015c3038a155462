"""All findings about methods and frameworks, as a function of facts and the catalog."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from uptake.catalog.loading import Catalog
from uptake.domain.code import OptionKind, RepositoryFacts
from uptake.domain.findings import Findings, FrameworkCopy, SkippedFile, SlugRecord
from uptake.domain.frameworks import Framework
from uptake.domain.papers import PaperProfile
from uptake.domain.patches import PatchFacts
from uptake.domain.pulls import PullHead
from uptake.domain.usage import Setting
from uptake.domain.versions import in_version_order
from uptake.domain.vocabulary import name_key
from uptake.matching.advisories import detected_advisories
from uptake.matching.codebase import Codebase, SchemaAt
from uptake.matching.history.implementations import implementations
from uptake.matching.history.mentions import mentions
from uptake.matching.history.releases import release_states
from uptake.matching.known import Knowledge
from uptake.matching.linking.resolver import resolve
from uptake.matching.linking.review import review_items
from uptake.matching.linking.settled import settled_links, unsettled
from uptake.matching.methods import Slugs, method_of
from uptake.matching.pulls.linking import cited_by, pull_findings
from uptake.options.words import leaf

# No query is longer, and PostgreSQL cannot index a much longer one.
_MAX_KEY_CHARACTERS = 400


def codebases_of(
    frameworks: Iterable[Framework],
    facts: Mapping[str, RepositoryFacts],
    schemas: Mapping[str, SchemaAt],
) -> list[Codebase]:
    """A framework counts as read only when all its repositories are."""
    return [
        Codebase(
            framework, [facts[name] for name in framework.repositories], schemas.get(framework.name)
        )
        for framework in frameworks
        if all(name in facts for name in framework.repositories)
    ]


def match(
    frameworks: Sequence[Framework],
    facts: Mapping[str, RepositoryFacts],
    papers: Iterable[PaperProfile],
    catalog: Catalog,
    ledger: Mapping[str, SlugRecord],
    with_catalog: bool = True,
    heads: Mapping[str, Sequence[PullHead]] | None = None,
    patches: Mapping[str, PatchFacts] | None = None,
    schemas: Mapping[str, SchemaAt] | None = None,
) -> Findings:
    knowledge = Knowledge(papers, catalog.methods if with_catalog else {})
    branches = codebases_of(frameworks, facts, schemas or {})
    knowledge = knowledge.with_cited({paper for branch in branches for paper in branch.cited})
    findings = Findings()
    copies = {}
    decisions = catalog.settled if with_catalog else []
    for resolved in resolve(branches, knowledge):
        links = resolved.with_settled(settled_links(resolved.codebase, knowledge, decisions))
        states = list(release_states(links))
        found = list(implementations(links, states))
        implemented = {knowledge.paper_of(implementation.method) for implementation in found}
        findings.implementations += found
        findings.release_states += states
        findings.advisories += detected_advisories(links, patches or {}, found)
        findings.mentions += mentions(links.codebase, implemented)
        # The queue is that from before the decisions, so that settling an item raises no other.
        queue = review_items(resolved, catalog.not_methods)
        findings.review_items += unsettled(queue, [decided.entry for decided in links.settled])
        copies[links.codebase.framework] = _copy(links.codebase)
    findings.frameworks = [
        copies.get(framework) or FrameworkCopy(framework) for framework in frameworks
    ]
    knowledge = knowledge.with_cited(cited_by(heads or {}))
    findings.pulls += pull_findings(branches, heads or {}, findings.implementations, knowledge)
    _name_methods(findings, knowledge, catalog, ledger)
    return findings


def _copy(codebase: Codebase) -> FrameworkCopy:
    main = codebase.main
    releases, unread = tuple(in_version_order(main.releases)), tuple(_skipped_files(codebase))
    head, has_python = main.commits[-1].sha, any(c.new_sources > 0 for c in main.commits)
    return FrameworkCopy(codebase.framework, main.as_of, head, releases, unread, has_python)


def _skipped_files(codebase: Codebase) -> Iterator[SkippedFile]:
    main, repositories = codebase.main, codebase.repositories
    tracks = [(facts.name, facts.history) for facts in repositories]
    for name, track in tracks + [(facts.name, facts.head) for facts in repositories]:
        for span in track.spans:
            if span.option.kind is OptionKind.SKIPPED and span.end is None:
                is_missing = bool(span.option.missing_blob)
                yield SkippedFile(name, span.path, span.option.value, is_missing)
    for span in main.released.spans:
        if span.option.missing_blob:
            tags = tuple(release.tag for release in main.releases[span.first : span.end])
            yield SkippedFile(main.name, span.path, span.option.value, True, tags)


def _name_methods(
    findings: Findings, knowledge: Knowledge, catalog: Catalog, ledger: Mapping[str, SlugRecord]
) -> None:
    """Turns targets into slugs, and lists the methods with the keys that lead to them."""
    linked = {found.method for found in findings.implementations}
    linked |= {state.method for state in findings.release_states}
    linked |= {pull.method for pull in findings.pulls}
    # A method that once had a page keeps it.
    had_a_slug = {record.source for slug, record in ledger.items() if slug not in catalog.methods}
    discovered = [
        arxiv_id
        for arxiv_id, paper in knowledge.papers.items()
        if arxiv_id not in knowledge.slugs_of_paper
        and (arxiv_id in linked or arxiv_id in had_a_slug or (paper.in_pool and paper.subject))
    ]
    slugs = Slugs(ledger)
    slugs.assign(knowledge, discovered, {slug: e.source for slug, e in catalog.methods.items()})
    findings.slugs = slugs.ledger
    findings.methods = [method_of(target, knowledge, slugs) for target in slugs.of]
    findings.implementations = [
        replace(e, method=slugs.of[e.method]) for e in findings.implementations
    ]
    findings.release_states = [
        replace(e, method=slugs.of[e.method]) for e in findings.release_states
    ]
    findings.pulls = [replace(e, method=slugs.of[e.method]) for e in findings.pulls]
    findings.advisories = [advisory.renamed(slugs.of) for advisory in findings.advisories]
    for method in findings.methods:
        findings.keys[method.slug, name_key(method.name)] = "name"
        for alias in filter(None, (method.expansion, *method.aliases)):
            findings.keys.setdefault((method.slug, name_key(alias)), "alias")
    wholes = {method.part_of for method in findings.methods}
    selecting = [(found.method, found.settings) for found in findings.implementations]
    selecting += [(state.method, state.settings) for state in findings.release_states]
    for slug, setting in {(slug, s) for slug, settings in selecting for s in settings[:2]}:
        for key in _option_keys(setting) if slug not in wholes else ():
            if len(key) <= _MAX_KEY_CHARACTERS:
                findings.keys.setdefault((slug, key), "option")


def _option_keys(setting: Setting) -> Iterator[str]:
    """What a user who has the setting before them might type."""
    for key in (setting.key, leaf(setting.key)):
        yield name_key(f"{key}={setting.value}")
        is_tunable = not setting.value[:1].isalpha() or setting.value in ("true", "false")
        if is_tunable and "_" in leaf(key):
            yield name_key(key)
    yield name_key(setting.text)
    if "_" in setting.value or setting.key == "trainer":
        yield name_key(setting.value)
