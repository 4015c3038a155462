"""Read a thread's title and opening post: what kind it is, and which methods it is about."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from importlib.metadata import version

from pydantic_core import to_json

from uptake.catalog.spellings import Spelling
from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.digests import digest_of
from uptake.domain.findings import Implementation, Method
from uptake.domain.frameworks import Framework
from uptake.domain.papers import PaperProfile
from uptake.domain.threads import Thread
from uptake.domain.vocabulary import Change, Origin, ThreadKind, name_key
from uptake.names.failures import MATCHER_VERSION
from uptake.names.finder import Finder, Reference, TextReferences
from uptake.names.lexicon import Clue
from uptake.names.spelling import is_no_word
from uptake.threads import proposals, reports
from uptake.threads.bugs import bugs_in
from uptake.threads.conclusion import ThreadReading
from uptake.threads.option_names import OptionNames
from uptake.threads.prose import prose
from uptake.threads.titles import Title, framework_names, parse_title

# Raise this whenever the same threads would give other findings.
RULES_VERSION = 5
# Catalog names that engineers use for other things.
_ALSO_EVERYDAY = frozenset({"AOT", "ECHO", "GPG", "LOOP", "R2", "REAL", "SSD"})
_ACRONYM = re.compile(r"[A-Z]{3}|[A-Z]\d|[A-Z][a-z]+[A-Z][a-z]+")
_LOWER_CASE_WORD = re.compile(r"(?<![a-zA-Z0-9.-])[a-zA-Z][a-z0-9]{1,7}(?![a-zA-Z0-9-])")
# `ORPOTrainer` names ORPO.
_CLASS_SUFFIX = re.compile(r"(?<=[A-Za-z]{3})(?:[Tt]rainer|Config|Loss)\b")


def may_be_a_proposal(pull: Thread) -> bool:
    """A generous guess that needs no catalog, for choosing whose reviews to fetch."""
    title = parse_title(pull.title)
    if title.upkeep or pull.by_bot:
        return False
    return proposals.may_name_a_method(title.requested) or bool(cited_ids(prose(pull.body)))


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
        self.frameworks = tuple(frameworks)
        self._framework_names = framework_names(frameworks)
        self._profiles = profiles
        self._spellings = spellings or {}
        self._options = OptionNames(self._spellings)
        self._methods = {method.slug: method for method in methods}
        names = (method.name for method in methods if method.origin is not Origin.DISCOVERY)
        # Three capitals, or one within the name, seldom spell a word.
        self._acronyms = {
            name.lower(): name
            for name in names
            if _ACRONYM.fullmatch(name) and name not in _ALSO_EVERYDAY
        }
        self._histories = {
            (found.framework, found.method): found.history for found in implementations
        }
        self._landed_by: dict[tuple[str, int], list[str]] = {}
        for landed in implementations:
            if landed.pull_request and not landed.date_is_upper_bound:
                key = (landed.repository, landed.pull_request)
                self._landed_by.setdefault(key, []).append(landed.method)

    @cached_property
    def digest(self) -> str:
        """While it stays the same, so does the finding on an unchanged thread."""
        rules = version("uptake"), RULES_VERSION, MATCHER_VERSION
        papers = [(p.arxiv_id, p.title, p.submitted, p.names) for p in self._profiles]
        names = to_json([list(self._methods.values()), papers, self._spellings])
        landings = sorted(self._histories.items()), sorted(self._landed_by.items())
        return digest_of(rules, names, landings, self.frameworks)

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self._methods.values(), self._profiles)

    def read(self, framework: Framework, thread: Thread) -> ThreadReading | None:
        heading = self._spelled_plainly(thread.title)
        title, body = parse_title(self._framework_names.sub("", heading)), prose(thread.body)
        day = thread.created_at.date()
        text = f"{heading}.\n{body}"
        found = self._finder.find(text, day)
        named = self._methods_among(found, framework, thread.title)
        by_option = self._by_option(thread.title)
        named += [reference for reference in by_option if reference.method not in _slugs(named)]
        lacked = [
            reference for reference in named if not self._had(framework, reference.method, day)
        ]
        ids = cited_ids(text) + [
            cited.arxiv_id
            for cited in found.references
            if cited.clue in {Clue.ID, Clue.TITLE} and cited.arxiv_id
        ]
        known_papers = {reference.arxiv_id for reference in named}
        known_papers -= {reference.arxiv_id for reference in lacked}

        def named_in(words: str) -> list[Reference]:
            # The whole post has decided what a shared acronym means.
            here = self._finder.find(words, day)
            options = [
                *here.references,
                *(c for shared in here.ambiguous for c in shared.candidates),
            ]
            spelled = {
                reference.method: reference for reference in (*self._by_option(words), *options)
            }
            key = name_key(words)
            return [
                spelled.get(reference.method, reference)
                for reference in named
                if reference.method in spelled or self._is_spelled_in(reference, key)
            ]

        def names_in(words: str) -> proposals.MethodNaming:
            new, here = _slugs(lacked), named_in(words)
            return proposals.MethodNaming(
                lacked=tuple(self._words(name) for name in here if name.method in new),
                had=tuple(self._words(name) for name in here if name.method not in new),
            )

        landed = self._landed_by.get((thread.repository, thread.number)) if thread.is_pull else None
        bugs = () if landed else bugs_in(thread, partial(self._named_in, framework, thread))
        cites_paper = bool(set(ids) - known_papers)
        request = not bugs and proposals.find_request(thread, title, body, cites_paper, names_in)
        slugs = tuple(dict.fromkeys((*_slugs(named), *bugs)))
        kind, methods = ThreadKind.OTHER, slugs
        if landed or request:
            kind = ThreadKind.PROPOSAL
            in_title = request == proposals.Request.THE_TITLES_METHOD
            requested = named_in(title.requested) if in_title else []
            methods = tuple(landed or self._proposed(title, requested, lacked))
            ids += filter(None, (self._methods[slug].arxiv_id for slug in methods))
        linked = kind == ThreadKind.PROPOSAL and (methods or ids)
        if not linked and reports.is_failure_report(thread, title, body):
            kind, methods = ThreadKind.FAILURE_REPORT, slugs
        if kind == ThreadKind.OTHER and not (slugs or ids or reports.may_be_told_later(thread)):
            return None
        mentions = tuple(slug for slug in slugs if slug not in methods)
        arxiv_ids = tuple(dict.fromkeys(ids))
        return ThreadReading(framework.name, kind, methods, mentions, arxiv_ids, bugs)

    def _spelled_plainly(self, text: str) -> str:
        """A class's name gives up its method, and `tis` becomes TIS."""
        text = _CLASS_SUFFIX.sub(r" \g<0>", text)
        return _LOWER_CASE_WORD.sub(lambda word: self._acronyms.get(word[0].lower(), word[0]), text)

    def _named_in(self, framework: Framework, thread: Thread, text: str) -> list[str]:
        """By name, class or option."""
        found = self._finder.find(self._spelled_plainly(text), thread.created_at.date())
        named = self._methods_among(found, framework, thread.title)
        # A cited paper is what the code is compared with.
        by_name = [reference for reference in named if reference.clue is not Clue.ID]
        return list(_slugs(by_name + self._by_option(text)))

    def _by_option(self, text: str) -> list[Reference]:
        return [
            Reference(slug, self._methods[slug].arxiv_id, Clue.NAME, key)
            for slug, key in self._options.find(text).items()
            if slug in self._methods
        ]

    def _methods_among(
        self, found: TextReferences, framework: Framework, title: str
    ) -> list[Reference]:
        """A name that may be an ordinary word or abbreviation needs something to speak for it."""
        references = list(found.references)
        for ambiguity in found.ambiguous:
            methods = [candidate for candidate in ambiguity.candidates if candidate.method]
            # In a training framework's thread, a method is likelier than a benchmark or a model.
            if len(methods) == 1 and is_no_word(ambiguity.text):
                references += methods
        return [
            reference for reference in references if self._is_credible(reference, framework, title)
        ]

    def _is_credible(self, reference: Reference, framework: Framework, title: str) -> bool:
        if reference.method is None:
            return False
        if reference.clue != Clue.NAME or (framework.name, reference.method) in self._histories:
            return True
        name = reference.text
        if self._methods[reference.method].origin != Origin.DISCOVERY:
            return name not in _ALSO_EVERYDAY or name in title
        # Models, chips and tools also share their names with some paper's method.
        return proposals.has_unknown_name(name) or (
            name in title and proposals.speaks_of_method(title)
        )

    def _proposed(
        self, title: Title, requested: Sequence[Reference], lacked: Sequence[Reference]
    ) -> tuple[str, ...]:
        """The title's methods, else the cited ones. The others are baselines and hosts."""
        new = [reference for reference in lacked if not proposals.is_staple(self._name(reference))]
        slugs = _slugs(requested)
        if chosen := [slug for slug in slugs if slug in _slugs(new)]:
            return tuple(chosen)
        cited = [reference for reference in new if reference.clue in {Clue.ID, Clue.TITLE}]
        # Where the title asks for a method that we do not know, a name in the body is a baseline.
        unknown = proposals.has_unknown_name(title.requested)
        return _slugs(cited[:1]) if unknown and not slugs else slugs or _slugs(cited or new[:2])

    def _had(self, framework: Framework, method: str | None, day: dt.date) -> bool:
        """A method that was removed can be proposed again."""
        history = self._histories.get((framework.name, method or ""), ())
        earlier = [event.change for event in history if event.date < day]
        return bool(earlier) and earlier[-1] is not Change.REMOVED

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
    return tuple(dict.fromkeys(reference.method for reference in references if reference.method))
