"""Keys that a tree declares and no core code reads."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from uptake.domain.code import Option, OptionKind, Span
from uptake.domain.vocabulary import Tier
from uptake.options.declarations import OptionAtRow
from uptake.options.paths import tier_of
from uptake.options.words import is_infrastructure, leaf

# Only keys of several words: a word like `beta` is always read somewhere.
_ACCESSED = re.compile(rb"""[."']([a-z][a-z0-9]*+_\w++)""")
_PARAMETER = re.compile(rb"\n        ([a-z][a-z0-9]*+_\w++)[:=,]")
_ANOTHER_LIBRARY = re.compile(r"\b\w*[A-Z]{3}Config\b")
_DECLARED = (OptionKind.FLAG, OptionKind.FIELD)


class KeyReaders:
    """Which files of a tree read which names. It errs on the side of "read"."""

    def __init__(self) -> None:
        self._accessed: dict[str, frozenset[bytes]] = {}
        self._parameters: dict[str, frozenset[bytes]] = {}

    def see(self, path: str, source: bytes) -> None:
        self._accessed[path] = frozenset(_ACCESSED.findall(source))
        self._parameters[path] = frozenset(_PARAMETER.findall(source))

    def unread(self, spans: Iterable[Span]) -> Iterator[OptionAtRow]:
        core = [span for span in spans if tier_of(span.path) is not Tier.RECIPE]
        forwards = _extends_another_library([span.option for span in core])
        read_in_core = set[bytes]().union(
            *(names for path, names in self._accessed.items() if tier_of(path) is not Tier.RECIPE)
        )
        taken_by = Counter(name for names in self._parameters.values() for name in names)
        # Many classes and files declare one key, and every release does so again.
        declared_in: dict[tuple[OptionKind, str, str], list[str]] = defaultdict(list)
        for span in core:
            kind, key, value, owner = span.option[:4]
            if not value and kind in _DECLARED:
                declared_in[kind, key, owner if kind is OptionKind.FLAG else ""].append(span.path)
        doubted: dict[bytes, bool] = {}
        for (kind, key, owner), paths in declared_in.items():
            name = _checked_name(kind, key, owner)
            if name and name not in read_in_core:
                # A whole config object may be unpacked into another file's parameters.
                at_home = (name in self._parameters.get(path, ()) for path in paths)
                is_taken = taken_by[name] > 0 and taken_by[name] > all(at_home)
                passed_on = kind is OptionKind.FIELD and (forwards or is_taken)
                doubted[name] = doubted.get(name, True) and not passed_on
        unread = {name for name, is_unread in doubted.items() if is_unread}
        first_reader: dict[bytes, str] = {}
        for path in sorted(self._accessed, reverse=True) if unread else ():
            first_reader |= dict.fromkeys(unread & self._accessed[path], path)
        for name in sorted(unread):
            yield 0, Option(OptionKind.UNREAD, name.decode(), first_reader.get(name, ""))


@lru_cache(maxsize=1 << 16)
def _checked_name(kind: OptionKind, key: str, owner: str) -> bytes | None:
    """None for a key that is never reported."""
    name = attribute_of(Option(kind, key, owner=owner))
    return name.encode() if "_" in name and name.islower() and not is_infrastructure(key) else None


def attribute_of(option: Option) -> str:
    """The name under which code reads a key."""
    return leaf(option.owner if option.kind is OptionKind.FLAG and option.owner else option.key)


def _extends_another_library(options: list[Option]) -> bool:
    """A wrapper around another trainer library hands fields on without reading them."""
    classes = [option for option in options if option.kind is OptionKind.CLASS]
    bases = {base for option in classes for base in _ANOTHER_LIBRARY.findall(option.type)}
    return bool(bases - {option.value for option in classes})
