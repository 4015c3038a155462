"""Find the methods and papers that running text refers to."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import ahocorasick

from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.findings import Method
from uptake.domain.papers import PaperProfile
from uptake.domain.vocabulary import name_key
from uptake.names.lexicon import CaseRule, Clue, Lexicon, NameVariant, Referent
from uptake.names.spelling import fold, shape, words

# Authors speak of a method a little before its paper appears.
_AHEAD_OF_PAPER = dt.timedelta(days=45)
_BARE_ID = re.compile(r"(?<![\w.])\d{4}\.\d{4,5}(?!\.?\d)", re.ASCII)
_BRACKETED = re.compile(r"\(([A-Z][\w -]{2,80})\)")


@dataclass(frozen=True, slots=True)
class Reference:
    """`method` is None for a paper that has none. `text` is the words or the id that were found."""

    method: str | None
    arxiv_id: str | None
    clue: Clue
    text: str


@dataclass(frozen=True, slots=True)
class Ambiguity:
    """A name that several share, where nothing in the text decides."""

    text: str
    candidates: tuple[Reference, ...]


@dataclass(frozen=True, slots=True)
class TextReferences:
    """Each method or paper once: those given by id, then the rest in the order of the text.

    `unresolved` holds the cited ids that the finder does not know.
    """

    references: tuple[Reference, ...]
    ambiguous: tuple[Ambiguity, ...]
    unresolved: tuple[str, ...]


class Finder:
    """Slow to build and quick to ask, so keep one."""

    def __init__(self, methods: Iterable[Method], papers: Iterable[PaperProfile]) -> None:
        lexicon = Lexicon(methods, papers)
        self._papers = lexicon.papers
        self._automaton = ahocorasick.Automaton()
        for key, spellings in lexicon.spellings.items():
            self._automaton.add_word(key, (len(key), spellings))
        self._automaton.make_automaton()

    def find(
        self, text: str, written: dt.date | None = None, *, ignored: Collection[str] = ()
    ) -> TextReferences:
        """With the date of the text, a name cannot mean a paper that came out long after it.

        `ignored` holds the keys of names that are to mean nothing.
        """
        ids = cited_ids(text) + [
            arxiv_id for arxiv_id in _BARE_ID.findall(text) if arxiv_id in self._papers
        ]
        hits = self._hits(shape(text))
        if ignored:
            hits = {found: hits[found] for found in hits if name_key(found) not in ignored}
        sure = set(ids) | {
            spelling.referent.arxiv_id
            for spellings in hits.values()
            if len({_identity(spelling.referent) for spelling in spellings}) == 1
            for spelling in spellings
            if spelling.clue != Clue.NAME and spelling.referent.arxiv_id
        }
        spelled_out = _spelled_out(text) if hits else {}
        named, ambiguous = [], {}
        for words_found, spellings in hits.items():
            chosen = _choose(spellings, sure, written, spelled_out.get(words_found))
            references = [
                _reference(spelling.referent, spelling.clue, words_found) for spelling in chosen
            ]
            if len({_identity(spelling.referent) for spelling in chosen}) > 1:
                ambiguous[name_key(words_found)] = Ambiguity(words_found, tuple(references))
            else:
                named += references
        cited = [
            _reference(referent, Clue.ID, arxiv_id)
            for arxiv_id in ids
            for referent in self._papers.get(arxiv_id, ())
        ]
        unresolved = tuple(arxiv_id for arxiv_id in ids if arxiv_id not in self._papers)
        return TextReferences(_once_each(cited, named), tuple(ambiguous.values()), unresolved)

    def _hits(self, shaped: str) -> dict[str, list[NameVariant]]:
        """The words found and what they may mean. Where two overlap, the first and longest wins."""
        spans: dict[tuple[int, int], list[NameVariant]] = defaultdict(list)
        for start, end, spelling in self._matches(shaped):
            spans[start, end].append(spelling)
        hits: dict[str, list[NameVariant]] = {}
        taken = 0
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            if start >= taken:
                hits.setdefault(shaped[start:end], spans[start, end])
                taken = end
        return hits

    def _matches(self, shaped: str) -> Iterator[tuple[int, int, NameVariant]]:
        if not len(self._automaton):
            return
        folded = fold(shaped)
        for last, (length, spellings) in self._automaton.iter(folded):
            start = last - length + 2
            for spelling in spellings:
                end = start + len(spelling.written)
                if spelling.clue == Clue.TITLE:
                    if not folded.startswith(fold(spelling.written) + " ", start):
                        continue
                elif "," in shaped[start:end] and "," not in spelling.written:
                    continue
                if _case_fits(spelling, shaped, start, end):
                    yield start, end, spelling


def _case_fits(spelling: NameVariant, shaped: str, start: int, end: int) -> bool:
    found = shaped[start:end]
    if spelling.clue == Clue.NAME and _is_part_of_a_name(shaped, start, end):
        return False
    match spelling.case:
        case CaseRule.ANY:
            return True
        case CaseRule.CAPITALISED:
            return found[:1] == spelling.written[:1] and not found.islower()
        case CaseRule.EXACT_OR_UPPER:
            return found in {spelling.written, spelling.written.upper()}
        case CaseRule.EXACT_MID_SENTENCE if start == 1 or shaped[start - 1] != " ":
            return False
    return found == spelling.written


def _is_part_of_a_name(shaped: str, start: int, end: int) -> bool:
    """`Flow-GRPO` and `DAPO-Math` are other things, while `GRPO-based` speaks of GRPO."""
    if shaped[start - 1] == "-" and not words(shaped[max(start - 30, 0) : start - 1])[-1].islower():
        return True
    return shaped[end] == "-" and not shaped[end + 1].islower()


def _choose(
    spellings: Sequence[NameVariant],
    sure: set[str],
    written: dt.date | None,
    spelled_out: str | None,
) -> list[NameVariant]:
    """Narrow what some words may mean: by citation, expansion, date and then the catalog."""
    with_methods = {
        spelling.referent.arxiv_id for spelling in spellings if spelling.referent.method
    }
    by_referent = {
        (spelling.referent.method, spelling.referent.arxiv_id): spelling
        for spelling in spellings
        if spelling.referent.method or spelling.referent.arxiv_id not in with_methods
    }
    left = list(by_referent.values())
    if backed := [spelling for spelling in left if spelling.referent.arxiv_id in sure]:
        left = backed
    else:
        if spelled_out:
            left = [
                spelling
                for spelling in left
                if _may_stand_for(spelling.referent, spelled_out, len(left))
            ]
        if written:
            left = [spelling for spelling in left if _existed(spelling.referent, written)] or [
                spelling for spelling in left if spelling.referent.in_catalog
            ]
    return [spelling for spelling in left if spelling.referent.in_catalog] or left


def _existed(referent: Referent, day: dt.date) -> bool:
    return referent.published is None or referent.published <= day + _AHEAD_OF_PAPER


def _may_stand_for(referent: Referent, spelled_out: str, candidates: int) -> bool:
    if not referent.expansion:
        return candidates == 1 or referent.in_catalog
    # Most expansions share these words, which would make any two look alike.
    ours, theirs = (
        re.sub("policy|optimi[sz]ation", "", name_key(words))
        for words in (referent.expansion, spelled_out)
    )
    return SequenceMatcher(None, ours, theirs).ratio() >= 0.65


def _spelled_out(text: str) -> dict[str, str]:
    """The acronyms that the text itself explains, as in `Triple Preference Optimization (TPO)`."""
    explained = {}
    for found in _BRACKETED.finditer(text):
        before = text[max(found.start() - 100, 0) : found.start()].rstrip()
        for acronym, long in ((found[1], before), (before.rpartition(" ")[2], found[1])):
            parts = re.split(r"[\s-]", long)[-len(acronym) :]
            if len(acronym) > 2 and "".join(part[:1] for part in parts) == acronym:
                explained[acronym] = " ".join(parts)
    return explained


def _identity(referent: Referent) -> str | None:
    return referent.arxiv_id or referent.method


def _reference(referent: Referent, clue: Clue, text: str) -> Reference:
    return Reference(referent.method, referent.arxiv_id, clue, text)


def _once_each(cited: Sequence[Reference], named: Sequence[Reference]) -> tuple[Reference, ...]:
    """Of a paper's several methods, an id or a title stands for those that the text names."""
    by_name = [
        reference for reference in named if reference.method and reference.clue != Clue.TITLE
    ]
    methods, papers = (
        {reference.method for reference in by_name},
        {reference.arxiv_id for reference in by_name},
    )
    kept: dict[str | None, Reference] = {}
    for reference in (*cited, *named):
        if reference.method in methods or reference.arxiv_id not in papers:
            kept.setdefault(reference.method or reference.arxiv_id, reference)
    with_methods = {reference.arxiv_id for reference in kept.values() if reference.method}
    return tuple(
        reference
        for reference in kept.values()
        if reference.method or reference.arxiv_id not in with_methods
    )
