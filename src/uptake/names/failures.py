"""Find the training failures that a text names, in English or Chinese."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import ahocorasick

from uptake.catalog.failures import load_failures

# Raise it when `failure_terms` changes, so that papers are read again.
MATCHER_VERSION = 1

_TOKEN = re.compile(r"\d+\.\d+|[a-z]+[a-z0-9]*|\d+|[一-鿿=!.,;?]")
_PUNCTUATION = str.maketrans("。！？，；、\n", ".!?,;,.")
_WIDEST_GAP_WORDS = 7
_SENTENCE_END = re.compile(r"[.;?!]")
_NEGATION = re.compile(
    r" (?:not|no|never|cannot|without|barely|hardly|nor|stop\w*|fail\w* to|[不没无未]) (?!断|停|时)"
)
_EMPHASIS = re.compile(
    r"sudden|sharp|abrupt|rapid|quick|dramatic|drastic|keep|kept|continu|stead|more and more|until"
    r"|突 然|骤|急|不 断|持 续|一 直|越 来 越|迅 速|快 速|大 幅|逐 渐"
)
_LEADS_TO_QUANTITY = re.compile(r" (?:(?:in|of|的) )?(?:the )?(?:[a-z]+ )?")
_JOINS = re.compile(r" (?:[,和与及跟] )?(?:(?:and|or) )?(?:its |the )?")
_AVOIDS = re.compile(
    r" (?:avoid|prevent|mitigat|alleviat|address|against|避 免|防 止|缓 解)[^.,]*$"
)
_MODIFIER = re.compile(r" (?:(?:rollout|actor|train|training|policy|mean|average|raw|initial) )?")
_ASIDE = re.compile(r" (?:during|in|of|with|after|在) (?:\w+ )?$")
# Healthy runs move in these ways too, and so do settings.
_MILD = frozenset({"rises", "falls", "low", "longer", "shorter", "abnormal", "zero", "differs"})
_STANDS_BEFORE = frozenset({"high", "low", "zero", "nan", "unstable", "abnormal"})


@dataclass(frozen=True, slots=True)
class Symptom:
    """It is not `certain` where a healthy run could be described in the same words."""

    failure: str
    certain: bool


@dataclass(frozen=True, slots=True)
class _Word:
    """`start` is the space before it, and `end` the space after."""

    start: int
    end: int
    role: str
    key: str


def named_failures(text: str) -> list[str]:
    """The slugs of the failures that a search or a complaint names."""
    return list(dict.fromkeys(symptom.failure for symptom in symptoms(text)))


def failure_terms(text: str) -> list[str]:
    """Only those named outright. In an abstract, "length decreases" is a result, not a failure."""
    found = _words(_fold(text), ("term",))
    return list(dict.fromkeys(word.key for word in found))


def symptoms(text: str) -> list[Symptom]:
    folded = _fold(text)
    found = [
        Symptom(word.key, certain=not _AVOIDS.search(folded, max(word.start - 40, 0), word.start))
        for word in _words(folded, ("term", "complaint"))
        if not folded.endswith((" no", " without", " 没 有"), 0, word.start)
    ]
    signs = _signs()
    moves = list(_moves(folded))
    seen = {(quantity, movement) for quantity, movement, _ in moves}
    for failure in load_failures().failures if moves else ():
        if failure.together and seen.issuperset(failure.together):
            found.append(Symptom(failure.slug, certain=True))
            moves = [move for move in moves if move[:2] not in failure.together]
    for quantity, movement, certain in moves:
        found += [Symptom(slug, certain) for slug in signs.get((quantity, movement), ())]
    return found


def _moves(folded: str) -> Iterator[tuple[str, str, bool]]:
    """Each quantity with the way it moves, and whether that is surely trouble."""
    found = _longest(_words(folded, ("quantity", "movement")))
    for index, word in enumerate(found):
        if word.role != "movement":
            continue
        subjects = _following(folded, found, index) or _preceding(folded, found, index)
        if not subjects:
            continue
        nearest = subjects[0]
        lead = nearest.end if nearest.start < word.start else word.start - 12
        before = re.split(r"[,.;]| but | and ", folded[max(lead, 0) : word.start + 1])[-1]
        movement: str | None = word.key
        asked = folded.endswith((" not", " not the", " not my"), 0, nearest.start)
        if asked or _NEGATION.search(f" {before.strip()} "):
            movement = "flat" if word.key == "rises" else None
        for subject in subjects if movement else ():
            emphatic = _EMPHASIS.search(folded, max(lead - 12, 0), word.end + 14)
            harmless = movement in _MILD and subject.key != "logprob_gap"
            yield subject.key, movement or "", bool(emphatic) or not harmless


def _following(folded: str, found: Sequence[_Word], index: int) -> list[_Word]:
    """The quantities after a movement: "spikes in grad norm and entropy", "high KL"."""
    word, after = found[index], found[index + 1 : index + 5]
    after = after[1:] if after[1:] and after[0].key == "run" else after
    if not after or after[0].role != "quantity" or after[0].key == "run":
        return []
    gap = folded[word.end : after[0].start + 1]
    if gap.startswith((" in ", " of ")):
        adjoins = index > 0 and found[index - 1].end == word.start
        fits = not adjoins and bool(_LEADS_TO_QUANTITY.fullmatch(gap))
    else:
        chinese = not folded[word.end - 1].isascii()
        fits = bool(_MODIFIER.fullmatch(gap)) and word.key in _STANDS_BEFORE and not chinese
        fits = fits or (chinese and gap == " " and word.key == "falls")
    return _joined(folded, after) if fits else []


def _preceding(folded: str, found: Sequence[_Word], index: int) -> list[_Word]:
    """The quantities before a movement: "grad norm or entropy keeps shooting up"."""
    word = found[index]
    for nearest in range(index - 1, max(index - 4, -1), -1):
        gap = folded[found[nearest].end : word.start + 1]
        # A Chinese word is about two characters, and each is a token.
        width = sum(1 if token.isascii() else 0.6 for token in gap.split())
        if width > _WIDEST_GAP_WORDS or _SENTENCE_END.search(gap):
            break
        # In "the reward during training drops", it is still the reward that drops.
        aside = found[nearest].key == "run" and nearest > 0 and found[nearest - 1].key != "run"
        aside = aside and bool(
            _ASIDE.search(folded, found[nearest - 1].end, found[nearest].start + 1)
        )
        if found[nearest].role == "quantity" and not aside:
            return _joined(folded, found[max(nearest - 3, 0) : nearest + 1][::-1])
    return []


def _joined(folded: str, outwards: Sequence[_Word]) -> list[_Word]:
    """The first quantity, and those that a list joins to it."""
    subjects = [outwards[0]]
    for word in outwards[1:]:
        left, right = sorted((subjects[-1], word), key=lambda hit: hit.start)
        gap = folded[left.end : right.start + 1]
        if word.role != "quantity" or gap == " " or not _JOINS.fullmatch(gap):
            break
        subjects.append(word)
    return subjects


def _fold(text: str) -> str:
    """Lower-case tokens between single spaces. Each Chinese character is a token."""
    text = text.lower().translate(_PUNCTUATION).replace("n't", " not").replace("n’t", " not")
    return f" {' '.join(_TOKEN.findall(text))} "


def _words(folded: str, roles: tuple[str, ...]) -> list[_Word]:
    found = []
    for last, (length, meanings) in _automaton(roles).iter(folded):
        end = folded.index(" ", last)
        found += [_Word(last - length + 1, end, role, key) for role, key in meanings]
    return found


def _longest(found: list[_Word]) -> list[_Word]:
    kept: list[_Word] = []
    for word in sorted(found, key=lambda hit: (hit.start, -hit.end)):
        if not kept or word.start >= kept[-1].end:
            kept.append(word)
    return kept


@cache
def _signs() -> dict[tuple[str, str], list[str]]:
    signs: dict[tuple[str, str], list[str]] = {}
    for failure in load_failures().failures:
        for sign in failure.signs:
            signs.setdefault(sign, []).append(failure.slug)
    return signs


@cache
def _automaton(roles: tuple[str, ...]) -> ahocorasick.Automaton:
    catalog = load_failures()
    phrases = {
        "term": {failure.slug: failure.terms for failure in catalog.failures},
        "complaint": {
            failure.slug: failure.complaints + failure.symptoms for failure in catalog.failures
        },
        "quantity": catalog.quantities,
        "movement": catalog.movements,
    }
    automaton = ahocorasick.Automaton()
    for role in roles:
        for key, listed in phrases[role].items():
            for phrase in listed:
                folded = _fold(phrase).rstrip() if phrase.endswith("*") else _fold(phrase)
                _, meanings = automaton.get(folded, (0, ()))
                automaton.add_word(folded, (len(folded), (*meanings, (role, key))))
    automaton.make_automaton()
    return automaton
