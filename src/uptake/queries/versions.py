"""A method across a framework's releases: the version grid, and how its settings changed."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, Literal

from pydantic import Field

from uptake.domain.vocabulary import Status
from uptake.queries.base import Record
from uptake.queries.status import IN_THE_CODE, Found
from uptake.queries.targets import Release

Settings = Sequence[dict[str, Any]]
ChangeKind = Literal["renamed", "default_changed", "added", "dropped", "ignored", "read"]


class VersionSpan(Record):
    """Consecutive releases that agree on all that is given here."""

    first: str
    last: str
    releases: int
    status: Status
    setting: str | None = Field(description="The line that selects the method.")
    ignored_keys: list[str]
    lacks_fixes: bool
    covers_release: bool = Field(description="Whether the release asked for is among them.")


class SettingChange(Record):
    release: str | None = Field(description="Null for a change on the default branch only.")
    kind: ChangeKind
    key: str
    before: str | None = None
    after: str | None = None

    @property
    def sentence(self) -> str:
        return {
            "renamed": f"`{self.before}` became `{self.after}`",
            "default_changed": f"The default of `{self.key}` went "
            f"from `{self.before}` to `{self.after}`",
            "added": f"`{self.key}` joined the settings",
            "dropped": f"`{self.key}` left the settings",
            "ignored": f"`{self.key}` is declared, but no code reads it",
            "read": f"`{self.key}` is read, where it was ignored before",
        }[self.kind]


def version_spans(
    releases: Sequence[Release], found: Found, asked: Release | None
) -> list[VersionSpan]:
    """Oldest first; empty where no release was found to hold anything of the method."""
    if not found.states:
        return []
    lacking = {tag for fix in found.fixes for tag in fix.missing_from}

    def traits(release: Release) -> dict[str, Any]:
        state = found.states.get(release.tag)
        usable = state is not None and state.status == Status.AVAILABLE
        return {
            "status": state.status if state else Status.ABSENT,
            "setting": state.settings[0]["text"] if state and usable and state.settings else None,
            "ignored_keys": state.ignored_keys if state else [],
            "lacks_fixes": usable and release.tag in lacking,
        }

    spans = []
    for shared, group in groupby(releases, traits):
        tags = [release.tag for release in group]
        shared = shared | {"covers_release": asked is not None and asked.tag in tags}
        spans.append(VersionSpan(first=tags[0], last=tags[-1], releases=len(tags), **shared))
    return spans


def setting_changes(releases: Sequence[Release], found: Found) -> list[SettingChange]:
    """What differs between each release and the one before it, then on the default branch."""
    states = [found.states[each.tag] for each in releases if each.tag in found.states]
    changes: list[SettingChange] = []
    ignored: set[str] = set()
    for state in states:
        now = set(state.ignored_keys)
        read = ignored - now & {setting["key"] for setting in state.settings}
        changes += [_change(state.release, "ignored", key) for key in sorted(now - ignored)]
        changes += [_change(state.release, "read", key) for key in sorted(read)]
        ignored = now

    steps = [(each.release, each.settings) for each in states if each.status == Status.AVAILABLE]
    if found.implementation and found.implementation.status in IN_THE_CODE:
        steps.append((None, found.implementation.settings))
    for (_, before), (release, after) in pairwise(step for step in steps if step[1]):
        if before != after:
            changes += _differences(release, before, after)
    order: dict[str | None, int] = {each.tag: index for index, each in enumerate(releases)}
    return sorted(changes, key=lambda change: order.get(change.release, len(order)))


def _differences(release: str | None, before: Settings, after: Settings) -> Iterator[SettingChange]:
    old, new = ({each["key"]: each for each in reversed(side)} for side in (before, after))
    gone = [each for each in before if each["key"] not in new]
    for setting in after:
        key = setting["key"]
        if key in old:
            earlier = old[key]
            if setting is after[0] and _selects_otherwise(earlier, setting):
                yield _change(release, "renamed", key, earlier["text"], setting["text"])
        elif earlier := _predecessor(setting, gone, before[0] if setting is after[0] else None):
            gone.remove(earlier)
            yield _change(release, "renamed", key, earlier["text"], setting["text"])
        else:
            yield _change(release, "added", key)
            continue
        defaults = earlier.get("default"), setting.get("default")
        if None not in defaults and defaults[0] != defaults[1]:
            yield _change(release, "default_changed", key, *defaults)
    for setting in gone:
        yield _change(release, "dropped", setting["key"])


def _selects_otherwise(earlier: dict[str, Any], setting: dict[str, Any]) -> bool:
    """Another word under the same key is a rename; another number is only another example."""
    return bool(earlier["value"] != setting["value"] and setting["value"][:1].isalpha())


def _predecessor(
    setting: dict[str, Any], gone: Settings, selector: dict[str, Any] | None
) -> dict[str, Any]:
    """The vanished setting that this one replaces, or an empty dict."""
    leaf = setting["key"].rpartition(".")[2]
    moved = [each for each in gone if each["key"].rpartition(".")[2] == leaf]
    if moved:
        return moved[0]
    if selector is not None and selector in gone:
        return selector
    stem = leaf.lstrip("-").replace("-", "_").rpartition("_")[0]
    return next((each for each in gone if stem and _shares_stem(each["key"], stem)), {})


def _shares_stem(key: str, stem: str) -> bool:
    other = key.rpartition(".")[2].lstrip("-").replace("-", "_").rpartition("_")[0]
    return "_" in min(other, stem, key=len) and (other.startswith(stem) or stem.startswith(other))


def _change(
    release: str | None,
    kind: ChangeKind,
    key: str,
    before: str | None = None,
    after: str | None = None,
) -> SettingChange:
    return SettingChange(release=release, kind=kind, key=key, before=before, after=after)
