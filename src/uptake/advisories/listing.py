"""A commit's changes as few lines, for whoever reads candidates into the catalog."""

import json
from collections.abc import Iterator, Sequence

from uptake.advisories.diffs.areas import area_of
from uptake.advisories.diffs.changes import ChangedFunction
from uptake.advisories.diffs.statements import FlatStatement
from uptake.domain.advisories import Advisory
from uptake.options.paths import tier_of

_WIDTH = 150
_BEFORE_THE_DIFFERENCE = 30


def change_lines(functions: Sequence[ChangedFunction], limit: int) -> Iterator[str]:
    """The most central code first. A change that is copied to another file is shown once."""
    shown: set[tuple[str, ...]] = set()
    left_out = 0
    for function in sorted(functions, key=_centrality):
        lines = tuple(_lines(function))
        if lines in shown or limit <= 0:
            left_out += len(lines)
            continue
        shown.add(lines)
        yield f" {function.path} {'.'.join(function.scope[-1:])}"
        room = max(limit // 2, 4) if len(functions) > 1 else limit
        yield from lines[:room]
        left_out += len(lines[room:])
        limit -= 1 + len(lines[:room])
    if left_out:
        yield f" ({left_out} more)"


def catalog_lines(advisory: Advisory, is_harmless: bool) -> str:
    """What an operator pastes to settle a detected advisory."""
    fields: dict[str, object] = {"framework": advisory.framework, "commit": advisory.commit}
    if not is_harmless:
        fields["summary"] = "Say here, in one sentence, what happened to a run."
        fields |= {name: getattr(advisory, name) for name in ("effect", "kind", "area", "methods")}
    lines = (f"{name} = {json.dumps(value)}" for name, value in fields.items())
    return "\n".join((f"[[{'harmless' if is_harmless else 'advisories'}]]", *lines))


def _centrality(function: ChangedFunction) -> tuple[int, bool]:
    return tier_of(function.path).rank, area_of(function.scope[-1:]) is None


def _lines(function: ChangedFunction) -> Iterator[str]:
    """Those that name an area come first, a removed statement beside what replaces it."""
    changes = [("-", statement, function.added) for statement in function.removed]
    changes += [("+", statement, function.removed) for statement in function.added]
    targets = list(dict.fromkeys(_target(statement) for _, statement, _ in changes))
    changes.sort(key=lambda c: (area_of([c[1].text]) is None, targets.index(_target(c[1]))))
    guard = None
    for sign, statement, others in changes:
        inside = next(
            (guard for guard in reversed(statement.guards) if guard != statement.text), None
        )
        if inside and inside != guard:
            yield f"  [{inside[: _WIDTH // 2]}]"
        guard = inside
        yield f"  {sign}{_shortened(statement, others)}"


def _target(statement: FlatStatement) -> str:
    return statement.text.partition(" ")[0]


def _shortened(statement: FlatStatement, others: list[FlatStatement]) -> str:
    text = statement.text
    shared = max((_shared_start(text, other.text) for other in others), default=0)
    if len(text) > _WIDTH and shared > _WIDTH // 2:
        text = f"{text[:_BEFORE_THE_DIFFERENCE]}…{text[shared - _BEFORE_THE_DIFFERENCE :]}"
    return text[:_WIDTH]


def _shared_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (left, right) in pairs if left != right), 0)
