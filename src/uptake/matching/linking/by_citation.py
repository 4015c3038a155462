"""Link options that do not carry a method's name, by the papers cited when they were added."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator

from uptake.domain.code import GitCommit, OptionKind
from uptake.domain.vocabulary import Tier, name_key
from uptake.matching.codebase import OptionOccurrence, is_bulk
from uptake.matching.known import Knowledge
from uptake.matching.linking.context import RuleContext
from uptake.matching.linking.links import LinkedOption, MethodLink, Rank, Rule
from uptake.matching.linking.signatures import DECLARED, Shape, is_switch
from uptake.options.words import (
    ADDS,
    ALGORITHM_WORDS,
    UPKEEP,
    is_infrastructure,
    leaf,
    snake,
    words,
)

# An option that was there long before its citation was not written for that paper.
_WRITTEN_FOR_IT = dt.timedelta(days=21)
_ARRIVED_TOGETHER = dt.timedelta(days=3)
_DESCRIBES_TRAINING = ALGORITHM_WORDS | {"lambda", "threshold", "logits"}
_MAX_FILES_OF_A_FOCUSED_COMMIT = 40
_MAX_NEW_OPTIONS = 12
ASIDE = re.compile(r"recommend|suggest|used in|as in|similar|see also|unlike|e\.g\.|such as", re.I)
_ASIDE_REACH = 70
_ALGORITHM_CLASSES = ("trainer", "loss", "estimator", "controller", "learner", "algorithm")
_PLUG_INS = ("reward", "punish", "penalty", "processor", "filter")
# In the core, these are machinery that cites the systems it was modelled on.
_PLUG_INS_OF_EXAMPLES = ("scheduler", "plugin", "sampler")


def by_citation(context: RuleContext) -> Iterator[LinkedOption]:
    knowledge = context.knowledge
    for occurrence in context.unlinked:
        if not (papers := occurrence.span.cited_since):
            continue
        is_plug_in = occurrence.option.kind is OptionKind.CLASS and _is_plug_in(occurrence)
        cited = [(paper, t) for paper in papers if (t := knowledge.target_of(paper, is_plug_in))]
        if len(cited) != 1 or not could_be_a_method(occurrence):
            continue
        [(arxiv_id, target)] = cited
        cited_at = occurrence.facts.commits[occurrence.span.cited_since[arxiv_id]].time
        is_new = cited_at - context.codebase.birth(occurrence).added.time <= _WRITTEN_FOR_IT
        is_named_choice = (
            occurrence.signature.shape is Shape.CHOICE and occurrence.signature.is_selector
        )
        is_credit = (is_new or is_named_choice) and not _is_aside(occurrence.option.note, arxiv_id)
        if is_credit and knowledge.is_cited_by_its_paper(target):
            yield _linked(occurrence, target, Rule.CITATION)


def by_commit(context: RuleContext) -> Iterator[LinkedOption]:
    """A focused commit that says it adds a paper's method, and adds an option: that is it."""
    codebase, knowledge = context.codebase, context.knowledge
    cited_in_files = defaultdict(set)
    for arxiv_id, citations in codebase.citations.items():
        for citation in citations:
            cited_in_files[citation.added.sha].add(arxiv_id)
    for commit, born in born_settings(context).items():
        in_message = codebase.cited_in_messages.get(commit.sha, [])
        cited = {*in_message, *cited_in_files[commit.sha]}
        targets = {t for paper in cited if (t := knowledge.target_of(paper))}
        if len(targets) != 1:
            continue
        (target,) = targets
        cites = knowledge.paper_of(target) in in_message and knowledge.is_cited_by_its_paper(target)
        if cites or _names(commit, knowledge, target):
            yield _linked(min(born, key=likeliest_switch), target, Rule.COMMIT)


def by_docs(context: RuleContext) -> Iterator[LinkedOption]:
    """A code block under a citation sets many options; the one that came with it is the method."""
    codebase, knowledge = context.codebase, context.knowledge
    declared: dict[tuple[str, str], list[OptionOccurrence]] = defaultdict(list)
    for occurrence in context.unlinked:
        if occurrence.option.kind is not OptionKind.READ and could_be_a_method(occurrence):
            declared[occurrence.signature.keys[0], occurrence.signature.value].append(occurrence)
    for config in codebase.main.head.configs:
        targets = {t for paper in config.cited if (t := knowledge.target_of(paper))}
        cited = [
            occurrence for paper in config.cited for occurrence in codebase.citations.get(paper, ())
        ]
        if len(targets) != 1 or not cited or not knowledge.is_cited_by_its_paper(min(targets)):
            continue
        since = min(occurrence.added.time for occurrence in cited)
        arrived = [
            occurrence
            for key, value in config.settings.items()
            for occurrence in declared[leaf(key), snake(value)] + declared[leaf(key), ""]
            if abs((born := codebase.birth(occurrence).added).time - since) <= _ARRIVED_TOGETHER
            and not is_bulk(born)
        ]
        if arrived:
            link = MethodLink(targets.pop(), Rule.DOCS, Rank.INFERRED)
            yield LinkedOption(min(arrived, key=likeliest_switch), link)


def born_settings(context: RuleContext) -> dict[GitCommit, list[OptionOccurrence]]:
    """The unlinked algorithm settings that each focused commit was the first to have."""
    born = defaultdict(list)
    for occurrence in context.unlinked:
        signature = occurrence.signature
        is_setting = signature.shape in (Shape.CHOICE, Shape.KEY) and signature.is_algorithmic
        is_declared = is_setting and occurrence.option.kind is not OptionKind.READ
        if is_declared and context.codebase.birth(occurrence).added is occurrence.added:
            born[occurrence.added].append(occurrence)
    return {commit: new for commit, new in born.items() if _adds_one_thing(commit, new)}


def could_be_a_method(occurrence: OptionOccurrence) -> bool:
    option, signature = occurrence.option, occurrence.signature
    if signature.shape is Shape.CLASS:
        return signature.value.endswith(_ALGORITHM_CLASSES) or _is_plug_in(occurrence)
    if signature.shape is Shape.FUNCTION:
        return any(word in signature.value for word in _PLUG_INS)
    if signature.shape is Shape.CHOICE:
        # What a key does by default is the baseline that the cited method departs from.
        return signature.is_algorithmic and option.value != option.default
    is_described_so = not _DESCRIBES_TRAINING.isdisjoint(words(option.note))
    is_key = option.kind in DECLARED and not is_infrastructure(signature.keys[0])
    return signature.shape is Shape.KEY and (
        signature.is_algorithmic or (is_key and is_described_so)
    )


def _is_plug_in(occurrence: OptionOccurrence) -> bool:
    endings = _PLUG_INS + (_PLUG_INS_OF_EXAMPLES if occurrence.tier is Tier.RECIPE else ())
    return occurrence.signature.value.endswith(endings)


def _is_aside(note: str, arxiv_id: str) -> bool:
    at = note.find(arxiv_id)
    return at >= 0 and bool(ASIDE.search(note[max(0, at - _ASIDE_REACH) : at + _ASIDE_REACH // 2]))


def _linked(occurrence: OptionOccurrence, target: str, rule: Rule) -> LinkedOption:
    rank = Rank.INFERRED if occurrence.signature.shape in (Shape.CHOICE, Shape.KEY) else Rank.CLASS
    return LinkedOption(occurrence, MethodLink(target, rule, rank))


def _adds_one_thing(commit: GitCommit, born: list[OptionOccurrence]) -> bool:
    return (
        len({occurrence.signature.identity for occurrence in born}) <= _MAX_NEW_OPTIONS
        and commit.changed_files <= _MAX_FILES_OF_A_FOCUSED_COMMIT
        and not is_bulk(commit)
        and bool(ADDS.search(commit.subject) or not UPKEEP.search(commit.subject))
    )


def _names(commit: GitCommit, knowledge: Knowledge, target: str) -> bool:
    subject = name_key(commit.subject)
    return any(name_key(name) in subject for name in knowledge.names_of(target))


def likeliest_switch(occurrence: OptionOccurrence) -> tuple[bool, ...]:
    option, signature = occurrence.option, occurrence.signature
    is_choice = signature.shape is Shape.CHOICE and option.value != option.default
    return (
        not (is_choice and signature.is_selector),
        option.kind is OptionKind.DOCUMENTED,
        not is_choice,
        not is_switch(occurrence.span),
        signature.shape is Shape.CHOICE,
    )
