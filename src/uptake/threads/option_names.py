"""The methods that running text names by an option, as the catalog spells them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from uptake.catalog.spellings import NAMED_THINGS, Spelling

_IDENTIFIER = r"[a-z][a-z0-9]*(?:[_.-][a-z0-9]+){0,11}"
# The value is only looked at, as it may be the next key.
_OPTION = re.compile(
    rf"""({_IDENTIFIER})(?=(?:[`'"]?\s?(?:==?|:|\sis\s|为)?\s?[`'"]?({_IDENTIFIER}))?)""", re.ASCII
)
_CHOOSES = ("type", "mode", "estimator", "func", "function", "method", "action", "metric")


class OptionNames:
    """A key or a value of several words is enough where only one method is spelled with it."""

    def __init__(self, spellings: Mapping[str, Sequence[Spelling]]) -> None:
        alone, self._pairs = defaultdict(set), defaultdict(list)
        for slug, options in spellings.items():
            for option in options:
                key, value = _plain(option.key), _plain(option.value or "")
                if option.beside or (key in NAMED_THINGS and key != "function"):
                    continue
                if value and not option.is_switch:
                    self._pairs[value].append((key, slug))
                    alone[value].add(slug)
                # `importance_sampling` could be a choice among methods, or just the words.
                is_a_choice = bool(value) and not option.is_switch and key.count("_") < 2
                if not (is_a_choice or key.endswith(_CHOOSES)):
                    alone[key].add(slug)
        self._alone = {
            words: slugs.pop() for words, slugs in alone.items() if len(slugs) == 1 and "_" in words
        }

    def find(self, text: str) -> dict[str, str]:
        """Each method's slug, and the key that names it."""
        found: dict[str, str] = {}
        for written, value in _OPTION.findall(text.lower()):
            if written.isalnum():
                continue
            key = _plain(written)
            chosen = [s for start, s in self._pairs.get(_plain(value), ()) if start in key]
            for slug in chosen or [self._alone[r] for r in _runs(key) if r in self._alone][:1]:
                found.setdefault(slug, written)
        return found


def _plain(text: str) -> str:
    return re.sub(r"[_.*-]+", "_", text.lower()).strip("_")


def _runs(identifier: str) -> Iterator[str]:
    """Each run of two or more of its words, the longest first."""
    words = identifier.split("_")
    for length in range(len(words), 1, -1):
        for start in range(len(words) - length + 1):
            yield "_".join(words[start : start + length])
