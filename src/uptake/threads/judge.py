"""Read a thread's title and opening post: what kind it is, and which methods it is about."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from importlib.metadata import version

from pydantic_core import to_json

from uptake.catalog.spellings import Spelling
from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.digests import digest_of
from uptake.domain.findings import Implementation, Method
from uptake.domain.frameworks import Framework
from uptake.domain.papers import PaperProfile
from uptake.domain.threads import Thread
from uptake.domain.vocabulary import Origin, ThreadKind, name_key
from uptake.names.failures import MATCHER_VERSION
from uptake.names.finder import Finder, Reference, TextReferences
from uptake.names.lexicon import Clue
from uptake.names.spelling import is_no_word
from uptake.threads import proposals, reports
from uptake.threads.conclusion import ThreadReading
from uptake.threads.prose import prose
from uptake.threads.titles import Title, framework_names, parse_title

# Raise this whenever the same threads would give other findings.
RULES_VERSION = 1
# Catalog names that engineers use for other things.
_ALSO_EVERYDAY = frozenset({"AOT", "ECHO", "GPG", "LOOP", "R2", "REAL", "SSD"})
# `ORPOTrainer` names ORPO.
_CLASS_SUFFIX = re.compile(r"(?<=[A-Za-z]{3})(?:Trainer|Config)\b")


def may_be_a_proposal(pull: Thread) -> bool:
    """A generous guess that needs no catalog, for choosing whose reviews to fetch."""
    title = parse_title(pull.title)
    if title.upkeep or pull.by_bot:
        return False
    return proposals.may_name_a_method(title.wish) or bool(cited_ids(prose(pull.body)))


class ThreadJudge:
    """`read` picks the threads of interest, so that only their comments need loading."""

    def __init__(
        self,
        methods: Sequence[Method],
        profiles: Sequence[PaperProfile],
        implementations: Sequence[Implementation],
        frameworks: Sequence[Framework] = (),
        spellings: Mapping[str, Sequence[Spelling]] | None = None,
    ) -> None:
        self.frameworks = frameworks
        self._framework_names = framework_names(frameworks)
        self._profiles = profiles
        self._spellings = spellings or {}
        self._methods = {each.slug: each for each in methods}
        self._landed = {(each.framework, each.method): each.date for each in implementations}
        self._landed_by: dict[tuple[str, int], list[str]] = {}
        for each in implementations:
            if each.pull_request and not each.date_is_upper_bound:
                key = (each.repository, each.pull_request)
                self._landed_by.setdefault(key, []).append(each.method)

    @cached_property
    def digest(self) -> str:
        """While it stays the same, so does the finding on an unchanged thread."""
        rules = version("uptake"), RULES_VERSION, MATCHER_VERSION
        papers = [(p.arxiv_id, p.title, p.submitted, p.names) for p in self._profiles]
        names = to_json([list(self._methods.values()), papers, self._spellings])
        landings = sorted(self._landed.items()), sorted(self._landed_by.items())
        return digest_of(rules, names, landings, self.frameworks)

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._methods.values(), self._profiles)

    def read(self, framework: Framework, thread: Thread) -> ThreadReading | None:
        heading = _CLASS_SUFFIX.sub(r" \g<0>", thread.title)
        title, body = parse_title(self._framework_names.sub("", heading)), prose(thread.body)
        day = thread.created_at.date()
        text = f"{heading}.\n{body}"
        found = self._finder.find(text, day)
        named = self._methods_among(found, framework, thread.title)
        lacked = [each for each in named if not self._had(framework, each.method, day)]
        ids = cited_ids(text) + [
            each.arxiv_id
            for each in found.references
            if each.clue in {Clue.ID, Clue.TITLE} and each.arxiv_id
        ]
        known_papers = {each.arxiv_id for each in named} - {each.arxiv_id for each in lacked}

        def named_in(words: str) -> list[Reference]:
            # The whole post has decided what a shared acronym means.
            here = self._finder.find(words, day)
            options = [*here.references, *(c for each in here.ambiguous for c in each.candidates)]
            spelled = {each.method: each for each in options}
            key = name_key(words)
            return [
                spelled.get(each.method, each)
                for each in named
                if each.method in spelled or self._is_spelled_in(each, key)
            ]

        def names_in(words: str) -> proposals.MethodNaming:
            new = {each.method for each in lacked}
            here = named_in(words)
            return proposals.MethodNaming(
                lacked=tuple(self._words(each) for each in here if each.method in new),
                had=tuple(self._words(each) for each in here if each.method not in new),
            )

        landed = self._landed_by.get((thread.repository, thread.number)) if thread.is_pull else None
        request = proposals.find_request(
            thread, title, body, bool(set(ids) - known_papers), names_in
        )
        slugs = _slugs(named)
        kind, methods = ThreadKind.OTHER, slugs
        if landed or request:
            kind = ThreadKind.PROPOSAL
            in_title = request == proposals.Request.THE_TITLES_METHOD
            wished = named_in(title.wish) if in_title else []
            methods = tuple(landed or self._proposed(title, wished, lacked))
            ids += filter(None, (self._methods[slug].arxiv_id for slug in methods))
        linked = kind == ThreadKind.PROPOSAL and (methods or ids)
        if not linked and reports.is_failure_report(thread, title, body):
            kind, methods = ThreadKind.FAILURE_REPORT, slugs
        if kind == ThreadKind.OTHER and not (slugs or ids or reports.may_be_told_later(thread)):
            return None
        mentions = tuple(slug for slug in slugs if slug not in methods)
        arxiv_ids = tuple(dict.fromkeys(ids))
        return ThreadReading(framework.name, kind, methods, mentions, arxiv_ids, ())

    def _methods_among(
        self, found: TextReferences, framework: Framework, title: str
    ) -> list[Reference]:
        """A name that may be an ordinary word or abbreviation needs something to speak for it."""
        references = list(found.references)
        for ambiguity in found.ambiguous:
            methods = [each for each in ambiguity.candidates if each.method]
            # In a training framework's thread, a method is likelier than a benchmark or a model.
            if len(methods) == 1 and is_no_word(ambiguity.text):
                references += methods
        return [each for each in references if self._is_credible(each, framework, title)]

    def _is_credible(self, reference: Reference, framework: Framework, title: str) -> bool:
        if reference.method is None:
            return False
        if reference.clue != Clue.NAME or (framework.name, reference.method) in self._landed:
            return True
        name = reference.text
        if self._methods[reference.method].origin != Origin.DISCOVERY:
            return name not in _ALSO_EVERYDAY or name in title
        # Models, chips and tools also share their names with some paper's method.
        return proposals.has_unknown_name(name) or (
            name in title and proposals.speaks_of_method(title)
        )

    def _proposed(
        self, title: Title, wished: Sequence[Reference], lacked: Sequence[Reference]
    ) -> tuple[str, ...]:
        """The title's methods, else the cited ones. The others are baselines and hosts."""
        new = [each for each in lacked if not proposals.is_staple(self._name(each))]
        slugs = _slugs(wished)
        if chosen := [slug for slug in slugs if slug in _slugs(new)]:
            return tuple(chosen)
        cited = [each for each in new if each.clue in {Clue.ID, Clue.TITLE}]
        # Where the title asks for a method that we do not know, a name in the body is a baseline.
        unknown = proposals.has_unknown_name(title.wish)
        return _slugs(cited[:1]) if unknown and not slugs else slugs or _slugs(cited or new[:2])

    def _had(self, framework: Framework, method: str | None, day: dt.date) -> bool:
        return self._landed.get((framework.name, method or ""), day) < day

    def _name(self, reference: Reference) -> str:
        return self._methods[reference.method or ""].name

    def _words(self, reference: Reference) -> str:
        return self._name(reference) if reference.clue == Clue.ID else reference.text

    def _is_spelled_in(self, reference: Reference, key: str) -> bool:
        """Once a post cites a method, its name counts in any case and inside a class name."""
        name = name_key(self._name(reference))
        cited = reference.clue != Clue.NAME and not proposals.is_staple(name)
        return cited and len(name) > 2 and key.startswith(name)


def _slugs(references: Sequence[Reference]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.method for each in references if each.method))
