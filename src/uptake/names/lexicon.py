"""Every spelling that leads to a method or a paper, with the rule for its letter case."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from uptake.domain.findings import Method
from uptake.domain.papers import PaperProfile
from uptake.domain.vocabulary import Origin
from uptake.names.spelling import fold, is_no_word, shape, words

# A title is indexed by its first letters and then compared whole, which keeps the automaton small.
_TITLE_PREFIX = 20
_SHORTEST_TITLE_WORDS = 4
# A word in this many earlier titles was not coined by the paper that now claims it.
_COMMON_AFTER = 3
_JARGON = (
    "AI API BUG CI CLA CLI CPU CUDA DDP DEBUG DOC ERROR FAQ FIX FSDP GPU HF ID INFO JSON KL LGTM "
    "LLM LLMs MoE NCCL NEW NOT NOTE NPU OK OOM PDF PR README RFC RL RLHF RLVR SFT TODO TRL URL "
    "VLM WARNING WIP YAML"
)


class Clue(StrEnum):
    """How a text refers to something, surest first."""

    ID = "id"
    TITLE = "title"
    EXPANSION = "expansion"
    NAME = "name"


class CaseRule(Enum):
    ANY = auto()
    EXACT_OR_UPPER = auto()
    EXACT = auto()
    # For a name like `Polaris`, whose one capital says nothing at the start of a sentence.
    EXACT_MID_SENTENCE = auto()
    CAPITALISED = auto()


@dataclass(frozen=True, slots=True)
class Referent:
    """A method, or a paper that has none."""

    method: str | None
    arxiv_id: str | None
    published: dt.date | None
    in_catalog: bool = False
    expansion: str | None = None


@dataclass(frozen=True, slots=True)
class NameVariant:
    """`written` is in the form of `shape`, without its end spaces."""

    written: str
    clue: Clue
    case: CaseRule
    referent: Referent


class Lexicon:
    """`spellings` is keyed by folded text; `papers` gives what each arXiv id stands for."""

    def __init__(self, methods: Iterable[Method], papers: Iterable[PaperProfile]) -> None:
        self.spellings: dict[str, list[NameVariant]] = defaultdict(list)
        self.papers: dict[str, list[Referent]] = {}
        self._earlier_words: Counter[str] = Counter()
        self._jargon = frozenset(_JARGON.split())
        by_paper = defaultdict(list)
        for method in methods:
            if method.arxiv_id and method.origin == Origin.DISCOVERY:
                by_paper[method.arxiv_id].append(method)
            else:
                self._add_method(method)
        for paper in sorted(papers, key=lambda paper: paper.submitted):
            self._add_paper(paper, by_paper.pop(paper.arxiv_id, []))
        for unlisted in by_paper.values():
            for method in unlisted:
                self._add_method(method)

    def _add_method(self, method: Method) -> None:
        curated = method.origin != Origin.DISCOVERY
        referent = Referent(
            method.slug, method.arxiv_id, method.published, curated, method.expansion
        )
        if method.arxiv_id and not method.part_of:
            self.papers.setdefault(method.arxiv_id, []).append(referent)
        for name in (method.name, *method.aliases):
            self._add_name(name, referent)
        self._add_expansion(method.name, referent)

    def _add_paper(self, paper: PaperProfile, discovered: Iterable[Method]) -> None:
        if not paper.title:
            # Titles show which names are plain words, and starter findings have few of them.
            plain = (coined.name for coined in paper.names if coined.name.isalpha())
            self._earlier_words.update(dict.fromkeys(filter(str.istitle, plain), _COMMON_AFTER))
        for method in discovered:
            self._add_method(method)
        itself = Referent(None, paper.arxiv_id, paper.submitted)
        referents = self.papers.setdefault(paper.arxiv_id, [itself])
        for coined in paper.names:
            referent = Referent(None, paper.arxiv_id, paper.submitted, expansion=coined.expansion)
            self._add_name(coined.name, referent)
            self._add_expansion(coined.name, referent)
        title = shape(paper.title)
        title_words = words(title)
        if len(title_words) >= _SHORTEST_TITLE_WORDS:
            folded = fold(title)
            case = CaseRule.ANY if len(title_words) >= 7 else CaseRule.CAPITALISED
            self.spellings[folded[:_TITLE_PREFIX]] += [
                NameVariant(title[1:-1], Clue.TITLE, case, referent) for referent in referents
            ]
        self._earlier_words.update(set(title_words) - {coined.name for coined in paper.names})

    def _add_name(self, name: str, referent: Referent) -> None:
        shaped = shape(name)
        written = shaped[1:-1]
        shortest = 2 if referent.in_catalog else 3
        if len(written) < shortest or not (referent.in_catalog or self._is_coined(written)):
            return
        parts = words(shaped)
        case = _case_rule(written, parts, referent.in_catalog)
        self.spellings[fold(shaped)].append(NameVariant(written, Clue.NAME, case, referent))
        if case == CaseRule.ANY and len(parts) > 1:
            joined = "".join(parts)
            self.spellings[f" {joined.lower()} "].append(
                NameVariant(joined, Clue.NAME, case, referent)
            )

    def _add_expansion(self, name: str, referent: Referent) -> None:
        shaped = shape(referent.expansion or "")
        if len(words(shaped)) >= 3 and (referent.in_catalog or self._is_coined(name)):
            case = CaseRule.ANY if referent.in_catalog else CaseRule.CAPITALISED
            spelling = NameVariant(shaped[1:-1], Clue.EXPANSION, case, referent)
            self.spellings[fold(shaped)].append(spelling)

    def _is_coined(self, name: str) -> bool:
        common = name in self._jargon or self._earlier_words[name] >= _COMMON_AFTER
        return not common and name != name.lower()


def _case_rule(written: str, parts: list[str], in_catalog: bool) -> CaseRule:
    if any(map(is_no_word, parts)) or (in_catalog and len(parts) > 1):
        return CaseRule.ANY
    if in_catalog:
        return CaseRule.EXACT_OR_UPPER
    return CaseRule.EXACT_MID_SENTENCE if written[1:].islower() else CaseRule.EXACT
