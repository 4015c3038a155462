"""How a method's settings changed from one release to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from uptake.domain.findings import ReleaseState
from uptake.domain.records import Record
from uptake.domain.usage import Setting
from uptake.domain.vocabulary import Status
from uptake.renames.detector import KeyRecord, RenameBasis, default_differs, find_renames

SettingChangeKind = Literal["renamed", "default_changed", "added", "dropped", "ignored", "read"]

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
    kind: SettingChangeKind
    key: str
    before: str | None = None
    after: str | None = None

    @property
    def sentence(self) -> str:
        return _SENTENCES[self.kind].format(**vars(self))


@dataclass(frozen=True, slots=True)
class SettingStep:
    """One setting from one usable release to the next. A side is None if it came or went."""

    release: str
    old: Setting | None
    new: Setting | None
    basis: RenameBasis | None = None
    changes_default: bool = False


def setting_changes(states: Sequence[ReleaseState]) -> list[SettingChange]:
    """Oldest first, as `states` are."""
    steps = list(setting_steps(states))
    changes: list[SettingChange] = []
    ignored: set[str] = set()
    for state in states:
        tag, now = state.release, set(state.ignored_keys)
        read = (ignored - now) & {setting.key for setting in _usable(state)}
        changes += [
            SettingChange(release=tag, kind="ignored", key=k) for k in sorted(now - ignored)
        ]
        changes += [SettingChange(release=tag, kind="read", key=key) for key in sorted(read)]
        changes += [change for step in steps if step.release == tag for change in _shown(step)]
        ignored = now
    return changes


def setting_steps(states: Sequence[ReleaseState]) -> Iterator[SettingStep]:
    """A key that drops out and comes back was neither renamed nor dropped."""
    usable = [state for state in states if _usable(state)]
    keys = [_keys(state) for state in usable]
    for index in range(1, len(usable)):
        tag, before, after = usable[index].release, keys[index - 1], keys[index]
        if before == after:
            continue
        earlier, later = (
            {key.identity for release in part for key in release}
            for part in (keys[:index], keys[index:])
        )
        old = {key.identity: key for key in before}
        gone = [key for key in before if key.identity not in later]
        fresh = [key for key in after if key.identity not in earlier]
        kept = [key for key in after if key.identity in old]
        candidates = [*gone, *(old[key.identity] for key in kept)], [*fresh, *kept]
        renames = {rename.new: rename for rename in find_renames(*candidates, of_one_method=True)}
        replaced = {rename.old for rename in renames.values()}
        for key, setting in after.items():
            rename = renames.get(key)
            previous = rename.old if rename else old.get(key.identity)
            if previous and (rename or previous not in replaced):
                differs = previous.leaf_words == key.leaf_words and default_differs(previous, key)
                basis = rename.basis if rename else None
                yield SettingStep(tag, before[previous], setting, basis, differs)
            elif key in fresh:
                yield SettingStep(tag, None, setting)
        yield from (SettingStep(tag, before[key], None) for key in gone if key not in replaced)


def _usable(state: ReleaseState) -> Sequence[Setting]:
    return state.settings if state.status is Status.AVAILABLE else ()


def _keys(state: ReleaseState) -> dict[KeyRecord, Setting]:
    """The first setting selects the method. Of a key that comes twice, the first counts."""
    found: dict[str, tuple[KeyRecord, Setting]] = {}
    for setting in state.settings:
        key = KeyRecord(setting.key, setting.default, selects=None if found else setting.value)
        found.setdefault(key.identity, (key, setting))
    return dict(found.values())


def _shown(step: SettingStep) -> Iterator[SettingChange]:
    tag, old, new = step.release, step.old, step.new
    if step.basis is RenameBasis.STAND_IN:
        yield from _shown(SettingStep(tag, None, new))
        yield from _shown(SettingStep(tag, old, None))
    elif old and new:
        if step.basis:
            yield SettingChange(
                release=tag, kind="renamed", key=new.key, before=old.text, after=new.text
            )
        if step.changes_default:
            yield SettingChange(
                release=tag,
                kind="default_changed",
                key=new.key,
                before=old.default,
                after=new.default,
            )
    elif (setting := old or new) and not setting.names_program:
        yield SettingChange(release=tag, kind="added" if new else "dropped", key=setting.key)
