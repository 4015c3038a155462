"""Decide which words an acronym stands for."""

import re
from functools import lru_cache

_PARTS = re.compile(r"[^\W_]+")
_REPEATED = re.compile(r"([A-Za-z])([2-5])")
_SMALL_WORDS = frozenset(
    {"a", "an", "the", "of", "for", "with", "via", "and", "in", "on", "to", "from", "as", "by",
     "through", "at", "under", "over", "without", "using", "then", "or"}
)  # fmt: skip
_MAX_WORDS = 14
_MAX_LETTERS = 20
_GOOD_ENOUGH = 0.5


def expansion_ending(words: list[str], acronym: str) -> list[str]:
    """The last of `words` that spell `acronym`; none if no run of them does."""
    runs = [words[-count:] for count in range(1, min(len(words), _MAX_WORDS) + 1)]
    return _best(runs, acronym)


def expansion_starting(words: list[str], acronym: str) -> list[str]:
    """The first of `words` that spell `acronym`; none if no run of them does."""
    longest = min(len(words), _MAX_WORDS, 2 * len(acronym) + 3)
    runs = [words[:count] for count in range(2, longest + 1)]
    # Nothing marks these words as an expansion, so plain prose has to fit almost exactly.
    prose = [run for run in runs if not is_capitalised(run)]
    return _best(list(filter(is_capitalised, runs)), acronym, 0.7) or _best(prose, acronym, 0.9)


def is_capitalised(words: list[str]) -> bool:
    """Whether `words` are written as a name is: with capitals, small words aside."""
    main = [word for word in words if word not in _SMALL_WORDS]
    return bool(main) and not any(word.islower() for word in main)


def is_small_word(word: str) -> bool:
    return word.lower() in _SMALL_WORDS


def _best(runs: list[list[str]], acronym: str, threshold: float = _GOOD_ENOUGH) -> list[str]:
    # `R3` stands for three words in R, but the 2 of `Text2SQL` for none.
    repeated = _REPEATED.sub(lambda found: found[1] * int(found[2]), acronym)
    spellings = {"".join(filter(str.isalpha, spelling)) for spelling in (acronym, repeated)}
    initial = acronym.lstrip("0123456789-")[:1].lower()
    best: list[str] = []
    for run in runs:
        if run[0][0].lower() != initial or run[0] in _SMALL_WORDS or is_small_word(run[-1]):
            continue
        score = max(_fit(run, letters) for letters in spellings)
        if score > threshold:
            best, threshold = run, score
    return best


def _fit(words: list[str], letters: str) -> float:
    """Near 1 where each letter opens a word and each word gives a letter; 0 where they cannot."""
    if not 2 <= len(letters) <= _MAX_LETTERS:
        return 0.0
    # The best score so far for each count of letters spelt.
    reached = {0: 0.0}
    for word in words:
        for position, part in enumerate(_PARTS.findall(word)):
            cost = 0.05 if is_small_word(part) else 0.3 if position or part.islower() else 0.6
            following = {count: score - cost for count, score in reached.items()}
            for count, score in reached.items():
                for used, gain in enumerate(_gains(part, letters[count:]), count + 1):
                    following[used] = max(following.get(used, -99.0), score + gain)
            reached = following
    return reached.get(len(letters), 0.0) / len(letters)


@lru_cache(maxsize=1024)
def _gains(part: str, letters: str) -> list[float]:
    """What it is worth if one word gives the first of `letters`, the first two, and so on."""
    gains, gain, start, folded = [], 0.0, 0, part.lower()
    for letter in letters:
        index = folded.find(letter.lower(), start)
        if index < 0 or index >= len(part):
            break
        if index == 0 or part[index].isupper():
            gain += 1.0
        elif index == start:
            gain += 0.9 if letter.islower() else 0.6
        else:
            gain += 0.4 if start else -0.3
        start = index + 1
        gains.append(gain)
    return gains
