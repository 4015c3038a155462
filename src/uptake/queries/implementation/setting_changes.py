"""How a method's settings changed from one release to the next."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

from uptake.domain.vocabulary import Status, name_key
from uptake.options.words import leaf
from uptake.queries.base import Record
from uptake.queries.framework.targets import Release
from uptake.queries.implementation.status import Found

Setting = dict[str, Any]
Kind = Literal["renamed", "default_changed", "added", "dropped", "ignored", "read"]
Difference = tuple[Kind, str, str | None, str | None]

_WAYS_IN = ("trainer", "entrypoint")
_SENTENCES = {
    "renamed": "`{before}` became `{after}`",
    "default_changed": "The default of `{key}` went from `{before}` to `{after}`",
    "added": "`{key}` appears among its settings",
    "dropped": "`{key}` is no longer among its settings",
    "ignored": "`{key}` is declared, but no code reads it",
    "read": "`{key}` is read, where it was ignored before",
}


class SettingChange(Record):
    release: str
    kind: Kind
    key: str
    before: str | None = None
    after: str | None = None

    @property
    def sentence(self) -> str:
        return _SENTENCES[self.kind].format(**vars(self))


def setting_changes(releases: Sequence[Release], found: Found) -> list[SettingChange]:
    """Oldest first. A key that drops out and comes back was neither renamed nor dropped."""
    states = [found.states[each.tag] for each in releases if each.tag in found.states]
    usable: list[list[Setting]] = [
        each.settings if each.status == Status.AVAILABLE else [] for each in states
    ]
    changes: list[SettingChange] = []
    ignored: set[str] = set()
    before: list[Setting] = []
    for index, (state, after) in enumerate(zip(states, usable, strict=True)):
        now = set(state.ignored_keys)
        read = (ignored - now) & {each["key"] for each in after}
        found_here: list[Difference] = [("ignored", k, None, None) for k in sorted(now - ignored)]
        found_here += [("read", key, None, None) for key in sorted(read)]
        if before and after and before != after:
            earlier, later = _identities(usable[:index]), _identities(usable[index:])
            found_here += _differences(before, after, earlier, later)
        changes += [
            SettingChange(release=state.release, kind=kind, key=key, before=old, after=new)
            for kind, key, old, new in found_here
        ]
        ignored, before = now, after or before
    return changes


def _differences(
    before: list[Setting], after: list[Setting], earlier: set[str], later: set[str]
) -> Iterator[Difference]:
    old = {_identity(each): each for each in reversed(before)}
    new = {_identity(each): each for each in reversed(after)}
    gone = [each for identity, each in old.items() if identity not in later]
    successors = {_identity(each): _successor(each, old, new) for each in before}
    for setting in (each for each in after if new[_identity(each)] is each):
        key, selects = setting["key"], setting is after[0]
        previous: Setting | None
        if successors.get(_identity(setting)):
            continue
        if retired := [identity for identity, each in successors.items() if each is setting]:
            previous = old[retired[0]]
            yield "renamed", key, previous["text"], setting["text"]
        elif previous := old.get(_identity(setting)):
            if selects and previous is before[0] and _selects_otherwise(previous, setting):
                yield "renamed", key, previous["text"], setting["text"]
        elif _identity(setting) in earlier:
            continue
        elif previous := _predecessor(setting, gone, before[0] if selects else None):
            gone.remove(previous)
            yield "renamed", key, previous["text"], setting["text"]
        elif key not in _WAYS_IN:
            yield "added", key, None, None
        if previous and _leaf(previous) == _leaf(setting) and _default_differs(previous, setting):
            yield "default_changed", key, previous["default"], setting["default"]
    yield from (
        ("dropped", each["key"], None, None) for each in gone if each["key"] not in _WAYS_IN
    )


def _successor(
    setting: Setting, old: dict[str, Setting], new: dict[str, Setting]
) -> Setting | None:
    """A deprecated key stays, defaulting to None, and a new one of its stem takes its default."""
    now = new.get(_identity(setting))
    if not now or not _default_differs(setting, now) or _plain(now["default"]) != "none":
        return None
    heirs = (
        each
        for identity, each in new.items()
        if identity not in old
        and each["default"] == setting["default"]
        and _share_stem(each, setting)
    )
    return next(heirs, None)


def _predecessor(setting: Setting, gone: list[Setting], selector: Setting | None) -> Setting | None:
    """The vanished setting that this one replaces: moved, its selector, or of the same stem."""
    moved = [each for each in gone if _leaf(each) == _leaf(setting)]
    akin = [each for each in gone if _share_stem(each, setting)]
    return next(iter(moved + [each for each in gone if each is selector] + akin), None)


def _share_stem(one: Setting, other: Setting) -> bool:
    first, second = _leaf(one)[:-1], _leaf(other)[:-1]
    shared = min(len(first), len(second))
    return shared >= 2 and first[:shared] == second[:shared]


def _selects_otherwise(previous: Setting, setting: Setting) -> bool:
    """Another word under the same key is a rename; another number is only another example."""
    values = _plain(previous["value"]), _plain(setting["value"])
    return values[0] != values[1] and isinstance(values[1], str)


def _default_differs(previous: Setting, setting: Setting) -> bool:
    defaults = previous["default"], setting["default"]
    return None not in defaults and _plain(defaults[0]) != _plain(defaults[1])


def _plain(value: str) -> str | float:
    """One form for a value as Python, YAML and TOML spell it."""
    try:
        return float(value)
    except ValueError:
        return {"null": "none", "~": "none"}.get(value.lower(), value.lower())


def _identity(setting: Setting) -> str:
    """`--loss-type` and `loss_type` are one option, typed in two places."""
    return ".".join(map(name_key, setting["key"].lstrip("+").split(".")))


def _identities(steps: list[list[Setting]]) -> set[str]:
    distinct = {each["key"]: each for step in steps for each in step}
    return set(map(_identity, distinct.values()))


def _leaf(setting: Setting) -> list[str]:
    return leaf(setting["key"]).split("_")
