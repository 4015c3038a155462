"""The periods of a stale bot: the `actions/stale` workflow step, or Probot's `stale.yml`."""

import re
from collections.abc import Iterator

import yaml

from uptake.domain.rules import StalePeriod, Threads

# Both bots have these defaults.
_DAYS_TO_STALE, _DAYS_TO_CLOSE = "60", "7"
_OTHER_BOT = re.compile(r"stale|inactive", re.IGNORECASE)
_DAYS = re.compile(r"-?\d{1,5}|false", re.IGNORECASE | re.ASCII)

_Mapping = dict[str, yaml.Node]


def stale_periods(path: str, text: str) -> list[StalePeriod]:
    try:
        root = _mapping(yaml.compose(text, Loader=yaml.SafeLoader))
    except (yaml.YAMLError, RecursionError):
        return [StalePeriod(Threads.UNKNOWN, path, 1)]
    periods = _of_workflow(path, root) if "/workflows/" in path else _of_probot(path, root)
    return list(dict.fromkeys(periods))


def _of_workflow(path: str, root: _Mapping) -> Iterator[StalePeriod]:
    for job in map(_mapping, _mapping(root.get("jobs")).values()):
        for step in [job, *map(_mapping, _items(job.get("steps")))]:
            uses, given = step.get("uses"), _mapping(step.get("with"))
            if uses and _text(uses).startswith("actions/stale@"):
                yield from _of_step(path, _line(uses), given)
            elif uses and _OTHER_BOT.search(_text(uses)):
                yield StalePeriod(Threads.UNKNOWN, path, _line(uses))


def _of_step(path: str, line: int, given: _Mapping) -> Iterator[StalePeriod]:
    for threads, word in ((Threads.ISSUES, "issue"), (Threads.PULL_REQUESTS, "pr")):
        stale, close = (
            given.get(f"days-before-{word}-{stage}") or given.get(f"days-before-{stage}")
            for stage in ("stale", "close")
        )
        keys = (f"only-{word}-labels", "only-labels", f"any-of-{word}-labels", "any-of-labels")
        only = next((given[key] for key in keys if key in given), None)
        yield from _period(
            threads, path, line, (stale, close), given.get(f"exempt-{word}-labels"), only
        )


def _of_probot(path: str, root: _Mapping) -> Iterator[StalePeriod]:
    for threads, word in ((Threads.ISSUES, "issues"), (Threads.PULL_REQUESTS, "pulls")):
        if _text(root.get("only")) in ("", word):
            given = root | _mapping(root.get(word))
            days = given.get("daysUntilStale"), given.get("daysUntilClose")
            labels = given.get("exemptLabels"), given.get("onlyLabels")
            yield from _period(threads, path, 1, days, *labels)


def _period(
    threads: Threads,
    path: str,
    line: int,
    days: tuple[yaml.Node | None, yaml.Node | None],
    exempt: yaml.Node | None,
    only: yaml.Node | None,
) -> Iterator[StalePeriod]:
    line = _line(days[0]) if days[0] else line
    stale, close = _text(days[0]) or _DAYS_TO_STALE, _text(days[1]) or _DAYS_TO_CLOSE
    if not (_DAYS.fullmatch(stale) and _DAYS.fullmatch(close)):
        yield StalePeriod(Threads.UNKNOWN, path, line)
    elif stale.isdigit():
        closes = int(close) if close.isdigit() else None
        yield StalePeriod(threads, path, line, int(stale), closes, _labels(exempt), _labels(only))


def _mapping(node: yaml.Node | None) -> _Mapping:
    pairs = node.value if isinstance(node, yaml.MappingNode) else []
    return {_text(key): value for key, value in pairs}


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _text(node: yaml.Node | None) -> str:
    return node.value.strip() if isinstance(node, yaml.ScalarNode) else ""


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def _labels(node: yaml.Node | None) -> tuple[str, ...]:
    names = [*map(_text, _items(node)), *_text(node).split(",")]
    return tuple(name.strip() for name in names if name.strip())
