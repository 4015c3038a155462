"""Link options that do not carry a method's name, by the papers cited when they were added."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from uptake.domain.code import Commit, OptionKind
from uptake.domain.vocabulary import name_key
from uptake.matching.codebase import Codebase, Site, Way, is_bulk
from uptake.matching.known import Knowledge
from uptake.matching.linking.forms import DECLARED, Form, Shape, is_switch
from uptake.matching.linking.links import Link, Rank, Rule
from uptake.options.words import ALGORITHM_WORDS, is_infrastructure, leaf, snake, words

# An option that was there long before its citation was not written for that paper.
_WRITTEN_FOR_IT = dt.timedelta(days=21)
_ARRIVED_TOGETHER = dt.timedelta(days=3)
_DESCRIBES_TRAINING = ALGORITHM_WORDS | {"lambda", "threshold", "logits"}
_MAX_FILES_OF_A_FOCUSED_COMMIT = 40
_MAX_NEW_OPTIONS = 12
ASIDE = re.compile(r"recommend|suggest|used in|as in|similar|see also|unlike|e\.g\.|such as", re.I)
_ASIDE_REACH = 70
_ADDS = re.compile(r"\b(add|adds|added|feat|support|implement\w*|introduc\w+|integrat\w+)\b", re.I)
_REPAIRS = re.compile(r"\b(fix|docs?|refactor|revert|chore|test|ci|bugfix)\b", re.I)
_WAYS_IN_CLASSES = ("trainer", "loss", "estimator", "controller", "learner", "algorithm")


def links_by_citation(
    codebase: Codebase, knowledge: Knowledge, unlinked: Sequence[Way]
) -> Iterator[tuple[Form, Link]]:
    for site, form in unlinked:
        cited = [(each, t) for each in site.span.cited_since if (t := knowledge.target_of(each))]
        if len(cited) != 1 or not could_be_a_method(site, form):
            continue
        [(arxiv_id, target)] = cited
        cited_at = site.facts.commits[site.span.cited_since[arxiv_id]].time
        is_new = cited_at - codebase.birth(form).added.time <= _WRITTEN_FOR_IT
        is_named_choice = form.shape is Shape.CHOICE and form.is_selector
        is_credit = (is_new or is_named_choice) and not _is_aside(site.span.option.note, arxiv_id)
        if is_credit and knowledge.is_cited_by_its_paper(target):
            yield form, Link(target, Rule.CITATION, _rank(form))


def links_by_commit(
    codebase: Codebase, knowledge: Knowledge, unlinked: Sequence[Way]
) -> Iterator[tuple[Form, Link]]:
    """A focused commit that says it adds a paper's method, and adds an option: that is it."""
    cited_in_files = defaultdict(set)
    for arxiv_id, sites in codebase.citations.items():
        for site in sites:
            cited_in_files[site.added.sha].add(arxiv_id)
    born: dict[Commit, list[Way]] = defaultdict(list)
    for site, form in unlinked:
        sha = site.added.sha
        cites = sha in cited_in_files or sha in codebase.cited_in_messages
        is_setting = form.shape in (Shape.CHOICE, Shape.KEY) and form.is_algorithmic
        if cites and is_setting and codebase.birth(form).added is site.added:
            born[site.added].append((site, form))
    for commit, ways in born.items():
        in_message = codebase.cited_in_messages.get(commit.sha, [])
        cited = {*in_message, *cited_in_files[commit.sha]}
        targets = {t for each in cited if (t := knowledge.target_of(each))}
        declared = [way for way in ways if way[0].span.option.kind is not OptionKind.READ]
        if len(targets) != 1 or not adds_one_thing(commit, declared):
            continue
        (target,) = targets
        cites = knowledge.paper_of(target) in in_message and knowledge.is_cited_by_its_paper(target)
        if cites or _names(commit, knowledge, target):
            _, form = min(declared, key=likeliest_switch)
            yield form, Link(target, Rule.COMMIT, _rank(form))


def links_by_docs(
    codebase: Codebase, knowledge: Knowledge, unlinked: Sequence[Way]
) -> Iterator[tuple[Form, Link]]:
    """A code block under a citation sets many options; the one that came with it is the method."""
    declared: dict[tuple[str, str], list[Way]] = defaultdict(list)
    for site, form in unlinked:
        if site.span.option.kind is not OptionKind.READ and could_be_a_method(site, form):
            declared[form.keys[0], form.value].append((site, form))
    for config in codebase.main.head.configs:
        targets = {t for each in config.cited if (t := knowledge.target_of(each))}
        cited = [site for each in config.cited for site in codebase.citations.get(each, ())]
        if len(targets) != 1 or not cited or not knowledge.is_cited_by_its_paper(min(targets)):
            continue
        since = min(site.added.time for site in cited)
        ways = [
            way
            for key, value in config.settings.items()
            for way in declared.get((leaf(key), snake(value)), [])
            + declared.get((leaf(key), ""), [])
            if abs((born := codebase.birth(way[1]).added).time - since) <= _ARRIVED_TOGETHER
            and not is_bulk(born)
        ]
        if ways:
            yield min(ways, key=likeliest_switch)[1], Link(targets.pop(), Rule.DOCS, Rank.INFERRED)


def could_be_a_method(site: Site, form: Form) -> bool:
    if form.shape is Shape.CLASS:
        return form.value.endswith(_WAYS_IN_CLASSES)
    if form.shape is Shape.FUNCTION:
        return any(word in form.value for word in ("reward", "punish", "processor"))
    option = site.span.option
    if form.shape is Shape.CHOICE:
        # What a key does by default is the baseline that the cited method departs from.
        return form.is_algorithmic and option.value != option.default
    is_described_so = not _DESCRIBES_TRAINING.isdisjoint(words(option.note))
    is_key = option.kind in DECLARED and not is_infrastructure(form.keys[0])
    return form.shape is Shape.KEY and (form.is_algorithmic or (is_key and is_described_so))


def _is_aside(note: str, arxiv_id: str) -> bool:
    at = note.find(arxiv_id)
    return at >= 0 and bool(ASIDE.search(note[max(0, at - _ASIDE_REACH) : at + _ASIDE_REACH // 2]))


def _rank(form: Form) -> int:
    return Rank.INFERRED if form.shape in (Shape.CHOICE, Shape.KEY) else Rank.CLASS


def adds_one_thing(commit: Commit, ways: list[Way]) -> bool:
    return (
        0 < len({form.identity for _, form in ways}) <= _MAX_NEW_OPTIONS
        and commit.changed_files <= _MAX_FILES_OF_A_FOCUSED_COMMIT
        and not is_bulk(commit)
        and bool(_ADDS.search(commit.subject) or not _REPAIRS.search(commit.subject))
    )


def _names(commit: Commit, knowledge: Knowledge, target: str) -> bool:
    subject = name_key(commit.subject)
    return any(name_key(name) in subject for name in knowledge.names_of(target))


def likeliest_switch(way: Way) -> tuple[bool, ...]:
    site, form = way
    option = site.span.option
    is_choice = form.shape is Shape.CHOICE and option.value != option.default
    return (
        not (is_choice and form.is_selector),
        option.kind is OptionKind.DOCUMENTED,
        not is_choice,
        not is_switch(site.span),
        form.shape is Shape.CHOICE,
    )
