"""All findings about methods and frameworks, as a function of facts and the catalog."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from uptake.catalog.loading import Catalog
from uptake.domain.code import OptionKind, RepositoryFacts
from uptake.domain.findings import Evidence, Findings, FrameworkCopy, SlugRecord
from uptake.domain.fixes import PatchFacts
from uptake.domain.frameworks import Framework
from uptake.domain.missing import MISSING, missing_in
from uptake.domain.papers import PaperProfile
from uptake.domain.pulls import PullHead
from uptake.domain.usage import Setting
from uptake.domain.versions import in_version_order
from uptake.domain.vocabulary import name_key
from uptake.matching.codebase import Codebase
from uptake.matching.fixes import find_fixes
from uptake.matching.history.implementations import implementations
from uptake.matching.history.mentions import mentions
from uptake.matching.history.releases import release_states
from uptake.matching.known import Knowledge
from uptake.matching.linking.linker import Linker, link_all
from uptake.matching.linking.review import review_items
from uptake.matching.methods import Slugs, method_of
from uptake.matching.pulls.linking import pull_findings
from uptake.options.words import leaf

# No query is longer, and PostgreSQL cannot index a much longer one.
_MAX_KEY_CHARACTERS = 400


def link_frameworks(
    frameworks: Iterable[Framework], facts: Mapping[str, RepositoryFacts], knowledge: Knowledge
) -> list[Linker]:
    """A framework counts as read only when all its repositories are."""
    codebases = [
        Codebase(framework, [facts[name] for name in framework.repositories])
        for framework in frameworks
        if all(name in facts for name in framework.repositories)
    ]
    return link_all(codebases, knowledge)


def match(
    frameworks: Sequence[Framework],
    facts: Mapping[str, RepositoryFacts],
    papers: Iterable[PaperProfile],
    catalog: Catalog,
    ledger: Mapping[str, SlugRecord],
    with_catalog: bool = True,
    heads: Mapping[str, Sequence[PullHead]] | None = None,
    patches: Mapping[str, PatchFacts] | None = None,
) -> Findings:
    knowledge = Knowledge(papers, catalog.methods if with_catalog else {})
    findings = Findings()
    copies = {}
    linkers = link_frameworks(frameworks, facts, knowledge)
    for linker in linkers:
        states = list(release_states(linker))
        found = list(implementations(linker, states))
        implemented = {knowledge.paper_of(each.method) for each in found}
        findings.implementations += found
        findings.release_states += states
        findings.fixes += find_fixes(linker, patches or {}, found, states)
        findings.mentions += mentions(linker.codebase, implemented)
        findings.review_items += review_items(linker, catalog.not_methods)
        copies[linker.codebase.framework] = _copy(linker.codebase)
    findings.frameworks = [copies.get(each) or FrameworkCopy(each) for each in frameworks]
    branches = [linker.codebase for linker in linkers]
    findings.pulls += pull_findings(branches, heads or {}, findings.implementations, knowledge)
    _name_methods(findings, knowledge, catalog, ledger)
    return findings


def _copy(codebase: Codebase) -> FrameworkCopy:
    skipped = (
        site.evidence(site.span.option.value)
        for site in codebase.sites()
        if site.span.option.kind is OptionKind.SKIPPED and site.span.end is None
    )
    examples = (
        Evidence(facts.name, facts.commits[-1].sha, span.path, None, span.option.value)
        for facts in codebase.repositories
        for span in facts.head.spans
        if span.option.kind is OptionKind.SKIPPED
    )
    main = codebase.main
    releases = tuple(in_version_order(main.releases))
    unread = (*skipped, *examples, *_missing_in_releases(main))
    return FrameworkCopy(codebase.framework, main.as_of, main.commits[-1].sha, releases, unread)


def _missing_in_releases(facts: RepositoryFacts) -> Iterator[Evidence]:
    for span in facts.released.spans:
        if span.option.kind is OptionKind.SKIPPED and span.option.value == MISSING:
            lacking = facts.releases[span.first : span.end]
            reason = missing_in(each.tag for each in lacking)
            yield Evidence(facts.name, lacking[0].commit, span.path, None, reason)


def _name_methods(
    findings: Findings, knowledge: Knowledge, catalog: Catalog, ledger: Mapping[str, SlugRecord]
) -> None:
    """Turns targets into slugs, and lists the methods with the keys that lead to them."""
    linked = {each.method for each in findings.implementations}
    linked |= {each.method for each in findings.release_states}
    linked |= {each.method for each in findings.pulls}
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
    findings.fixes = [replace(e, method=slugs.of[e.method]) for e in findings.fixes]
    for method in findings.methods:
        findings.keys[method.slug, name_key(method.name)] = "name"
        for alias in filter(None, (method.expansion, *method.aliases)):
            findings.keys.setdefault((method.slug, name_key(alias)), "alias")
    wholes = {method.part_of for method in findings.methods}
    selecting = [(each.method, each.settings) for each in findings.implementations]
    selecting += [(each.method, each.settings) for each in findings.release_states]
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
