"""Choose the functions of a changed file that are worth comparing, by a look at its lines."""

import re
from collections import Counter
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from uptake.advisories.diffs.areas import area_of_file, area_of_name, computes, may_have_area
from uptake.advisories.diffs.defaults import may_set_a_default
from uptake.advisories.diffs.reporting import is_for_reports
from uptake.advisories.titles import named_area, says_default, says_repair
from uptake.domain.advisories import CodeArea
from uptake.domain.vocabulary import Tier
from uptake.options.paths import Role, role_of, tier_of
from uptake.options.pieces import MEMBERS, STATEMENTS, Piece, class_name, outline_and_methods

MAX_CHANGED_BYTES = 400_000
_DEFINED = re.compile(rb"^ *(?:async )?(?:def|class) (\w+)", re.MULTILINE)


class ScopedCode(NamedTuple):
    """A function, the fields of a class, or a top-level statement."""

    scope: tuple[str, ...]
    code: bytes


class Scrutiny(NamedTuple):
    """How closely to look at a commit. With an `area`, all that it changes may be of that."""

    is_thorough: bool = True
    area: CodeArea | None = None

    @classmethod
    def of(cls, title: str) -> "Scrutiny":
        area = named_area(title)
        return cls(bool(area) or says_repair(title) or says_default(title), area)


def is_compared(path: str, is_thorough: bool = True) -> bool:
    """Source, and the YAML that holds a framework's own defaults."""
    if role_of(path) is Role.SOURCE:
        return is_thorough or tier_of(path) is not Tier.RECIPE
    is_yaml = role_of(path) is Role.CONFIG and path.endswith((".yaml", ".yml"))
    return is_yaml and tier_of(path) is Tier.CORE and "generated" not in path


def changed_lines(old: bytes, new: bytes) -> tuple[set[bytes], set[bytes]]:
    """Those that went, and those that came. A line may be elsewhere in the file too."""
    # Most of a file lies before or after all that changed, and need not be counted.
    start = old.rfind(b"\n", 0, Prefix.similarity(old, new)) + 1
    old, new = old[start:], new[start:]
    tail = len(old[len(old) - Postfix.similarity(old, new) :].partition(b"\n")[2])
    before, after = (Counter(side[: len(side) - tail].split(b"\n")) for side in (old, new))
    differing = {line for line, _ in before.items() ^ after.items()}
    went = {line for line in differing if before[line] > after[line]}
    return went, differing - went


def changed_pieces(
    path: str, old: bytes, new: bytes, scrutiny: Scrutiny
) -> tuple[list[ScopedCode], list[ScopedCode]]:
    """Unless the look is thorough, only where a computation or a default was replaced."""
    is_thorough = scrutiny.is_thorough or area_of_file(path) is not None
    went, came = changed_lines(old, new)
    telling = set(filter(may_have_area, went | came if is_thorough else went))
    if not is_thorough:
        telling = {
            line for line in telling if computes(line.partition(b"#")[0].decode(errors="replace"))
        }
    if any(map(may_set_a_default, came)):
        telling.update(filter(may_set_a_default, went))
    if not (telling or is_thorough):
        return [], []
    sides = _differing(old, new)
    wanted = {
        name
        for side in sides
        for piece in side
        if not is_for_reports((name := _name(piece))[-1])
        if (is_thorough and (scrutiny.area or area_of_file(path) or any(map(area_of_name, name))))
        or not telling.isdisjoint(piece.code.split(b"\n"))
    }
    gone, come = ([piece for piece in side if _name(piece) in wanted] for side in sides)
    size = max(sum(len(piece.code) for piece in side) for side in (gone, come))
    # What is only added, or only deleted, changes no run.
    return (gone, come) if gone and come and size <= MAX_CHANGED_BYTES else ([], [])


def _differing(old: bytes, new: bytes) -> tuple[list[ScopedCode], list[ScopedCode]]:
    cut = STATEMENTS.cut(old, [])
    before, after = ([code for code, _ in side] for side in (cut, STATEMENTS.cut(new, cut)))
    same = set(before) & set(after)
    members: dict[bytes, list[Piece]] = {}
    gone, come = (
        [piece for code in side if code not in same for piece in _members(code, members)]
        for side in (before, after)
    )
    kept = set(gone) & set(come)
    return [statement for statement in gone if statement not in kept], [
        statement for statement in come if statement not in kept
    ]


def _name(piece: ScopedCode) -> tuple[str, ...]:
    found = _DEFINED.search(piece.code)
    return *piece.scope, found[1].decode() if found else ""


def _members(code: bytes, earlier: dict[bytes, list[Piece]]) -> list[ScopedCode]:
    if not (name := class_name(code)):
        return [ScopedCode((), code.rstrip())]
    earlier[name] = MEMBERS.cut(code, earlier.get(name, []))
    outline, methods = outline_and_methods(earlier[name])
    scope = (name.decode(),)
    return [
        ScopedCode((), outline.rstrip()),
        *(ScopedCode(scope, method.rstrip()) for _, method in methods),
    ]
