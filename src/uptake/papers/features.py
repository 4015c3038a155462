"""What the classifier sees of a paper: words by where they stand, and counts of telling terms."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from uptake.domain.papers import CoinedName, Paper
from uptake.papers.outline import Outline, proposes
from uptake.papers.terms import PART_GROUPS, TERM_GROUPS

_WORD = re.compile(r"[a-z][a-z0-9]*|\d+b\b")
_SUFFIX = re.compile(r"(?=[ies])(?<=[a-z]{3})(?:ing|ed|es|e|(?<!s)s)\b")
_RL = re.compile(
    r"reinforcement[- ](?:learning|fine-?tuning)(?: \(\w+\))?|\brl(?:vr|hf)?\b|\bgrpo\b|\bppo\b"
    r"|group relative policy optimization(?: \(grpo\))?|policy (?:optimization|gradient)"
)
_RL_MARK = "xrl"
_NAME_PART = re.compile(r"[A-Z][a-z]+|[A-Z0-9]+")
_COUNTS = (1, 2, 3, 5, 8)
_GROUPS = TERM_GROUPS | PART_GROUPS
_GROUPS_OF = {
    term: [group for group, terms in _GROUPS.items() if term in terms]
    for term in chain.from_iterable(_GROUPS.values())
}


def features(paper: Paper, outline: Outline, names: Sequence[CoinedName]) -> dict[str, float]:
    """Each family is scaled by itself, so that the abstract does not drown the title."""
    title, sentences = _stems(outline.title), [_stems(text) for text in outline.sentences]
    words = [*title, *chain.from_iterable(sentences)]
    own_work = list(chain.from_iterable(sentences[outline.turn :]))
    groups = [_groups_in(text) for text in (outline.title, *outline.sentences)]
    families: list[tuple[str, float, Iterable[str]]] = [
        ("word", 0.8, words),
        ("pair", 0.8, _pairs(words)),
        ("own", 0.4, set(own_work)),
        ("title", 0.3, _with_pairs(title)),
        ("claim", 0.3, _with_pairs(sentences[outline.turn])),
        ("opening", 0.2, _with_pairs(sentences[0])),
        ("closing", 0.2, chain.from_iterable(sentences[-2:])),
        ("terms", 0.6, _term_counts(groups, outline.turn)),
        ("part", 0.4, _parts_of_training(groups, outline.turn)),
        ("near-rl", 0.3, set(_around_rl(outline))),
        ("shape", 0.4, set(_shape(paper, outline, names))),
    ]
    values = {}
    for family, weight, members in families:
        counts = Counter(members)
        # The constant keeps a short title from shouting.
        scale = weight / math.sqrt(len(counts) + 5)
        for member, count in counts.items():
            values[f"{family}:{member}"] = scale if count == 1 else scale * (1 + math.log(count))
    return values


def _stems(text: str) -> list[str]:
    return _WORD.findall(_SUFFIX.sub("", text))


def _pairs(words: list[str]) -> list[str]:
    return list(map("_".join, pairwise(words)))


def _with_pairs(words: list[str]) -> list[str]:
    return words + _pairs(words)


def _groups_in(text: str) -> list[str]:
    return [
        group for term in _with_pairs(_WORD.findall(text)) for group in _GROUPS_OF.get(term, ())
    ]


def _parts_of_training(groups: list[list[str]], turn: int) -> Iterator[str]:
    title, *sentences = groups
    zones = {
        "title": [title],
        "background": sentences[:turn],
        "claim": [sentences[turn]],
        "own": sentences[turn:],
    }
    for zone, parts in zones.items():
        yield from (f"{zone}/{group}" for group in chain(*parts) if group in PART_GROUPS)


def _term_counts(groups: list[list[str]], turn: int) -> Iterator[str]:
    title, *sentences = groups
    zones = {
        "all": [title, *sentences],
        "title": [title],
        "opening": sentences[:1],
        "claim": sentences[turn : turn + 1],
        "method": sentences[turn + 1 : turn + 3],
        "closing": sentences[-2:],
    }
    for zone, parts in zones.items():
        counts = Counter(chain.from_iterable(parts))
        for group in TERM_GROUPS:
            if count := counts.get(group):
                yield from (f"{zone}/{group}>={least}" for least in _COUNTS if count >= least)
            elif zone == "all":
                yield f"no {group}"


def _around_rl(outline: Outline) -> Iterator[str]:
    """ "Without RL", "outperforms GRPO" and "a new RL algorithm" say different things."""
    for text in (outline.title, *outline.sentences):
        marked, count = _RL.subn(f" {_RL_MARK} ", text)
        words = _WORD.findall(marked) if count else []
        for index, word in enumerate(words):
            if word == _RL_MARK:
                before, after = words[max(0, index - 4) : index], words[index + 1 : index + 5]
                yield from (f"{near} ~" for near in before)
                yield from (f"~ {near}" for near in after)
                for count in (1, 2):
                    yield f"{'_'.join(before[-count:])} <"
                    yield f"> {'_'.join(after[:count])}"


def _shape(paper: Paper, outline: Outline, names: Sequence[CoinedName]) -> Iterator[str]:
    """Where RL is mentioned, what the paper's names look like, and where it is listed."""
    sentences, turn = outline.sentences, outline.turn
    zones = {
        "title": [outline.title],
        "background": sentences[:turn],
        "claim": [outline.claim],
        "middle": sentences[turn + 1 : -2],
        "closing": sentences[max(turn + 1, len(sentences) - 2) :],
    }
    for zone, texts in zones.items():
        count = len(_RL.findall(" ".join(texts)))
        yield from [f"rl in {zone}>={least}" for least in (1, 2, 3) if count >= least] or [
            f"no rl in {zone}"
        ]
    yield "proposes" if proposes(outline.claim) else "proposes nothing"
    yield f"{min(len(names), 3)} names"
    for coined in names:
        yield f"name ends {coined.name[-2:]}"
        yield from (f"name has {part.lower()}" for part in _NAME_PART.findall(coined.name)[1:])
        if coined.expansion:
            yield f"expansion ends {coined.expansion.lower().split()[-1]}"
    yield from (f"in {category}" for category in paper.categories)
