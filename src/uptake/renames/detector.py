"""The one rename detector: for two commits, a method's settings, or two whole schemas."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from itertools import takewhile

from uptake.domain.vocabulary import name_key
from uptake.options.words import SWITCH_WORDS, leaf, words

_ALIKE = 0.6
_MOST = 0.75
_FEWEST_IN_A_SECTION = 3
_ROLES = {"actor", "policy", "critic", "ref", "reference", "reward", "teacher", "student"}
_TRAINED = {"actor", "policy"}
_NEGATIONS = {"no", "not", "disable", "skip"}
_SHORTEST_TELLING_HELP = 6
_BOUNDS = {"high", "higher", "low", "max", "min", "upper", "lower"}
_OPPOSITES = ({"high", "low"}, {"max", "min"}, {"upper", "lower"}, {"enable", "disable"})
# A path, a list of numbers, or a name of three words.
_RARE_DEFAULT = re.compile(r"/\w|\d, -?\d|[a-z]_[a-z]+_[a-z]")
_COMMON_DEFAULTS = (None, "none", "true", "false", "", "[]", "{}", 0.0, 1.0, -1.0)


@dataclass(frozen=True)
class KeyRecord:
    """`name` is whole, as typed. `selects` is the value by which the key chooses a method."""

    name: str
    default: str | None = None
    help: str = ""
    selects: str | None = None
    help_digest: str = ""

    @cached_property
    def identity(self) -> str:
        """`--loss-type` and `loss_type` are one key, typed in two places."""
        return ".".join(map(name_key, self.name.lstrip("+").split(".")))

    @cached_property
    def leaf_words(self) -> tuple[str, ...]:
        return words(leaf(self.name))

    @cached_property
    def section_words(self) -> frozenset[str]:
        return frozenset(words(self.name.lstrip("+").rpartition(".")[0]))

    @cached_property
    def telling_words(self) -> frozenset[str]:
        """Of the whole name, less those that only make it a switch."""
        spelled = " ".join(words(self.name)).replace("learning rate", "lr")
        return frozenset(spelled.split()) - SWITCH_WORDS

    @cached_property
    def roles(self) -> frozenset[str]:
        """The models that it names, other than the one being trained."""
        return self.telling_words & _ROLES - _TRAINED

    @cached_property
    def help_words(self) -> frozenset[str]:
        return frozenset(words(self.help))


class RenameBasis(IntEnum):
    """The weakest first."""

    ALIKE = auto()  # much the same help text or, without one, name
    SAME_MARK = auto()  # the very same help text, or the same rare default
    SAME_STEM = auto()
    STAND_IN = auto()  # each selects the method, and no more: the old key may well stay
    SAME_ROLE = auto()  # each selects the method, in like words
    SECTION_RENAMED = auto()
    MOVED = auto()  # the same name in another section
    DEPRECATED = auto()  # the old key stays, and a new one has taken its default
    NEW_VALUE = auto()  # the key stays, and selects the method by another word


@dataclass(frozen=True, slots=True)
class Rename:
    old: KeyRecord
    new: KeyRecord
    basis: RenameBasis
    likeness: float = 1.0


def find_renames(
    before: Iterable[KeyRecord], after: Iterable[KeyRecord], *, of_one_method: bool = False
) -> list[Rename]:
    """Each key is in one rename at most. Give the keys that stay too.

    Among the few keys `of_one_method` a weak sign is enough. Elsewhere a key with two equally
    likely successors has none.
    """
    old, new = by_identity(before), by_identity(after)
    arrived = [key for identity, key in new.items() if identity not in old]
    gone = [key for identity, key in old.items() if identity not in new]
    pairs = _pairs(gone, arrived, of_one_method)
    found = [_replacement(was, now, of_one_method) for was, now in pairs]
    found += [
        _in_place(key, new[name], arrived, of_one_method)
        for name, key in old.items()
        if name in new
    ]
    found += _moved_with_section(gone, arrived)
    found += _marked_alike(gone, arrived)
    candidates = sorted(filter(None, found), key=_strength, reverse=True)
    renames: list[Rename] = []
    while candidates:
        best, *rest = candidates
        rivals = (other for other in rest if other.old is best.old)
        if of_one_method or _strength(best) not in map(_strength, rivals):
            renames.append(best)
            rest = [other for other in rest if other.new is not best.new]
        candidates = [other for other in rest if other.old is not best.old]
    return renames


def by_identity(keys: Iterable[KeyRecord]) -> dict[str, KeyRecord]:
    """Of a key that is given twice, the first."""
    found: dict[str, KeyRecord] = {}
    for key in keys:
        found.setdefault(key.identity, key)
    return found


def default_differs(old: KeyRecord, new: KeyRecord) -> bool:
    return None not in (old.default, new.default) and _plain(old.default) != _plain(new.default)


def _pairs(
    gone: list[KeyRecord], arrived: list[KeyRecord], every: bool
) -> Iterator[tuple[KeyRecord, KeyRecord]]:
    """A schema has hundreds of each, and keys with no help text must share a word to be alike."""
    holding = defaultdict(set)
    for position, old in enumerate(gone):
        for word in (*old.leaf_words, *old.telling_words):
            holding[word].add(position)
    for new in arrived:
        sharing = sorted(set().union(*(holding[word] for word in new.leaf_words)))
        for position in range(len(gone)) if every or new.help else sharing:
            yield gone[position], new


def _moved_with_section(gone: list[KeyRecord], arrived: list[KeyRecord]) -> Iterator[Rename]:
    """A section has a new name if most of the keys that it lost turn up together, unchanged."""
    by_leaf, moves = defaultdict(list), defaultdict(list)
    for new in arrived:
        by_leaf[new.leaf_words, new.default].append(new)
    for old in gone:
        roles = old.section_words & _ROLES
        alike = [
            (_shared_ending(old, new), new)
            for new in by_leaf[old.leaf_words, old.default]
            if not roles or new.section_words & _ROLES in (roles, set())
        ]
        longest = max((length for length, _ in alike), default=0)
        for new in (new for length, new in alike if length == longest > 0):
            moves[old.name.rsplit(".", longest)[0], new.name.rsplit(".", longest)[0]].append(
                (old, new)
            )
    for pairs in (pairs for pairs in moves.values() if len(pairs) >= _FEWEST_IN_A_SECTION):
        columns = zip(*(old.name.split(".")[:-1] for old, _ in pairs), strict=False)
        section = ".".join(parts[0] for parts in takewhile(lambda p: len(set(p)) == 1, columns))
        lost = sum(old.name.startswith(f"{section}.") for old in gone)
        if section and (share := len(pairs) / lost) >= _MOST:
            yield from (Rename(*pair, RenameBasis.SECTION_RENAMED, share) for pair in pairs)


def _marked_alike(gone: list[KeyRecord], arrived: list[KeyRecord]) -> Iterator[Rename]:
    """A mark counts where one key of a model has lost it, and one key of that model has got it."""
    sides: dict[tuple[object, ...], tuple[list[KeyRecord], ...]] = defaultdict(lambda: ([], []))
    for side, keys in enumerate((gone, arrived)):
        for key in keys:
            is_rare = _RARE_DEFAULT.search(key.default or "")
            for mark in filter(None, (key.help_digest, is_rare and key.default)):
                sides[mark, key.roles][side].append(key)
    pairs = ((olds[0], news[0]) for olds, news in sides.values() if len(olds) == len(news) == 1)
    for old, new in dict.fromkeys(pairs):
        if not _take_other_values(old, new):
            yield Rename(old, new, RenameBasis.SAME_MARK)


def _take_other_values(old: KeyRecord, new: KeyRecord) -> bool:
    """The user's value would be refused under the new name, or mean the opposite."""
    was, now = {*old.leaf_words}, {*new.leaf_words}
    is_switch = {_plain(key.default) in ("true", "false") for key in (old, new) if key.default}
    return (
        len(is_switch) > 1
        or was.isdisjoint(_NEGATIONS) != now.isdisjoint(_NEGATIONS)
        or any(pair <= was ^ now for pair in _OPPOSITES)
    )


def _shared_ending(old: KeyRecord, new: KeyRecord) -> int:
    """In parts of the name."""
    parts = zip(reversed(old.name.split(".")), reversed(new.name.split(".")), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], parts)))


def _strength(rename: Rename) -> tuple[RenameBasis, float]:
    return rename.basis, rename.likeness


def _in_place(
    old: KeyRecord, kept: KeyRecord, arrived: list[KeyRecord], of_one_method: bool
) -> Rename | None:
    if default_differs(old, kept) and _plain(kept.default) == "none":
        akin = [key for key in arrived if _share_stem(old, key)]
        heirs = [key for key in akin if key.default == old.default]
        if of_one_method and isinstance(_plain(old.default), float):
            heirs += [key for key in akin if isinstance(_plain(key.default), float)]
        if heirs:
            return Rename(old, heirs[0], RenameBasis.DEPRECATED)
    was, now = _plain(old.selects), _plain(kept.selects)
    # Another number is only another example.
    is_respelled = was is not None and isinstance(now, str) and was not in (now, *now.split())
    return Rename(old, kept, RenameBasis.NEW_VALUE) if is_respelled else None


def _replacement(old: KeyRecord, new: KeyRecord, of_one_method: bool) -> Rename | None:
    was, now = {*old.leaf_words}, {*new.leaf_words}
    if of_one_method:
        both_select = old.selects is not None and new.selects is not None
        if old.leaf_words == new.leaf_words and not (both_select and _are_namesakes(old, new)):
            return Rename(old, new, RenameBasis.MOVED)
        if both_select:
            is_alike = old.leaf_words != new.leaf_words and _select_alike(old, new)
            return Rename(old, new, RenameBasis.SAME_ROLE if is_alike else RenameBasis.STAND_IN)
        return Rename(old, new, RenameBasis.SAME_STEM) if _share_stem(old, new) else None
    # A key that became a section is not the first key in it.
    if new.name.startswith(f"{old.name}.") and old.default in (None, "null", "{}"):
        return None
    # The actor's key is not the critic's, however alike they are.
    if _are_apart(old, new):
        return None
    whole = _overlap(was | old.section_words, now | new.section_words)
    is_telling = len(was) > 1 or whole >= _ALIKE or not old.section_words
    if whole == 1 or (was == now and is_telling):
        # A key that is now given for each model was the trained one's.
        is_trained = not new.roles and not new.section_words.isdisjoint(_TRAINED)
        return Rename(old, new, RenameBasis.MOVED, whole + is_trained / 1000)
    # One key that is split into two bounds is something new.
    is_split = now & _BOUNDS and not was & _BOUNDS
    if is_split or _take_other_values(old, new):
        return None
    if min(len(old.help_words), len(new.help_words)) >= _SHORTEST_TELLING_HELP:
        likeness = _overlap({*old.help_words}, {*new.help_words})
    else:
        likeness = _overlap(was - new.section_words, now - old.section_words)
    if likeness >= _ALIKE:
        return Rename(old, new, RenameBasis.ALIKE, likeness + whole / 100)
    has_its_default = _plain(old.default) == _plain(new.default) not in _COMMON_DEFAULTS
    if has_its_default and not old.help and _share_stem(old, new):
        return Rename(old, new, RenameBasis.ALIKE, likeness)
    extra = new.telling_words - old.telling_words
    is_filed_anew = len(old.telling_words) > 1 and old.telling_words <= new.telling_words
    if (
        is_filed_anew
        and extra <= new.section_words
        and len(extra) < 2
        and old.default == new.default
    ):
        return Rename(old, new, RenameBasis.ALIKE, 0.1 / (1 + len(extra)))
    return None


def _are_apart(old: KeyRecord, new: KeyRecord) -> bool:
    """Neither's section lies within the other's."""
    return not (old.section_words <= new.section_words or new.section_words <= old.section_words)


def _are_namesakes(old: KeyRecord, new: KeyRecord) -> bool:
    """Many sections have a `name`."""
    is_other_value = _plain(old.selects) != _plain(new.selects)
    return len(old.leaf_words) == 1 and _are_apart(old, new) and is_other_value


def _select_alike(old: KeyRecord, new: KeyRecord) -> bool:
    switches = [key for key in (old, new) if _plain(key.selects) in ("true", "false")]
    if len(switches) == 1:
        value = words((new if old in switches else old).selects or "")
        initials = "".join(word[0] for word in value)
        return initials in switches[0].leaf_words or set(value) <= set(switches[0].leaf_words)
    shared = set(old.leaf_words) & set(new.leaf_words) - SWITCH_WORDS
    return bool(shared) or (not switches and _plain(old.selects) == _plain(new.selects))


def _share_stem(old: KeyRecord, new: KeyRecord) -> bool:
    shared = min(len(old.leaf_words), len(new.leaf_words)) - 1
    return shared >= 2 and old.leaf_words[:shared] == new.leaf_words[:shared]


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / (len(first | second) or 1)


def _plain(value: str | None) -> str | float | None:
    """One form for a value as Python, YAML and TOML spell it."""
    if value is None:
        return None
    try:
        return float(value)
    except ValueError:
        return {"null": "none", "~": "none"}.get(value.lower(), value.lower())
