"""Find a key by a part of its name, in any release."""

import re
from collections.abc import Callable, Iterable

from uptake.queries.framework.targets import FrameworkSummary, frameworks, releases
from uptake.queries.option.records import FoundKey
from uptake.queries.option.schemas import schema_names
from uptake.queries.snapshot import Snapshot

_SHORTEST = 2


def key_matcher(text: str) -> Callable[[str], bool]:
    """For a name that holds every word. `--eps-clip 0.2` and `+eps_clip=0.2` are as `eps_clip`."""
    words = _words(text)
    return lambda name: all(word in _folded(name) for word in words)


def closeness(text: str) -> Callable[[str], int]:
    """To sort by: the key itself, then those that end in it, then the rest."""
    whole = "_".join(_words(text))
    return lambda name: (_folded(name) != whole) + (not f".{_folded(name)}".endswith(f".{whole}"))


def find_keys(
    snapshot: Snapshot, text: str, limit: int, among: Iterable[FrameworkSummary] | None = None
) -> list[FoundKey]:
    """The closest first. Among equals each framework has its turn, and current keys lead."""
    words, rank = _words(text), closeness(text)
    if len("".join(words)) < _SHORTEST:
        return []
    index, ranked = snapshot.remember(_load_index), []
    for position, framework in enumerate(frameworks(snapshot).values() if among is None else among):
        last = schema_names(snapshot)[framework.name].keys if framework.name in index else {}
        tags = {release.commit: release.tag for release in releases(snapshot, framework.name)}
        candidates = index.get(framework.name, [])
        for word in words:
            candidates = [pair for pair in candidates if word in pair[0]]
        order = sorted((rank(n), last[n] != framework.head, len(n), n) for _, n in candidates)
        for turn, (close, is_gone, _, name) in enumerate(order[:limit]):
            # A held framework's newer keys are in no version that is shown.
            if not is_gone or last[name] in tags:
                found = FoundKey(
                    key=name,
                    framework=framework.name,
                    short_name=framework.short_name,
                    title=framework.title,
                    last_release=tags[last[name]] if is_gone else None,
                )
                ranked.append(((close, turn, position), found))
    return [found for _, found in sorted(ranked, key=lambda pair: pair[0])[:limit]]


def _words(text: str) -> list[str]:
    name = re.sub(r"=.*|\s+[-+.\d]+$|:\s.*", "", text.strip())
    return list(filter(None, map(_folded, name.split())))


def _folded(name: str) -> str:
    return name.casefold().lstrip("+~-").replace("-", "_")


def _load_index(snapshot: Snapshot) -> dict[str, list[tuple[str, str]]]:
    return {
        framework: [(_folded(name), name) for name in names.keys]
        for framework, names in schema_names(snapshot).items()
    }
