"""Compare two versions of a Python file, statement by statement."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise

from uptake.domain.fixes import Edit
from uptake.options.patches.probes import probe, squashed
from uptake.options.patches.steps import Flattener, Step, StepContext, parse
from uptake.options.pieces import MEMBERS, STATEMENTS, class_name, outline_and_methods
from uptake.options.words import mentions_algorithm

_FUNCTION = re.compile(rb"^ *(?:async )?def ", re.MULTILINE)
_IDENTIFIER = re.compile(r"[A-Za-z_]\w{1,60}")
_PROSE = re.compile(rb'""".*?"""|#[^\n]*', re.DOTALL)
_VARIABLE = "\0"
_PROBES = 3
_MAX_NAMES = 60
MAX_CHANGED_BYTES = 200_000
_Piece = tuple[tuple[str, ...], bytes]
_Tokens = tuple[str, ...]


def edits_between(path: str, old: bytes, new: bytes) -> list[Edit]:
    """Only functions that have to do with the training algorithm are compared."""
    is_relevant = mentions_algorithm(path.encode())
    if not is_relevant and not mentions_algorithm(new):
        return []
    gone, come = _changed_functions(old, new)
    if not is_relevant and not any(mentions_algorithm(code) for _, code in gone + come):
        return []
    if any(sum(len(code) for _, code in side) > MAX_CHANGED_BYTES for side in (gone, come)):
        return []
    try:
        return list(_edits(path, _Version(gone, old), _Version(come, new)))
    except (SyntaxError, RecursionError, ValueError):
        # The last is for an integer too long to print.
        return []


def _changed_functions(old: bytes, new: bytes) -> tuple[list[_Piece], list[_Piece]]:
    cut = STATEMENTS.cut(old, [])
    before, after = ([code for code, _ in side] for side in (cut, STATEMENTS.cut(new, cut)))
    same = set(before) & set(after)
    gone, come = (
        [piece for code in side if code not in same for piece in _functions(code)]
        for side in (before, after)
    )
    kept = set(gone) & set(come)
    return [each for each in gone if each not in kept], [each for each in come if each not in kept]


def _functions(code: bytes) -> list[_Piece]:
    if name := class_name(code):
        _, methods = outline_and_methods(MEMBERS.cut(code, []))
        return [((name.decode(),), method.rstrip()) for _, method in methods]
    return [((), code.rstrip())] if _FUNCTION.search(code) else []


class _Version:
    """The changed functions on one side of a commit."""

    def __init__(self, pieces: list[_Piece], source: bytes) -> None:
        self.source = source
        self.steps: list[Step] = []
        self.functions: dict[tuple[str, ...], bytes] = {}
        for scope, code in pieces:
            if (body := parse(code)) is None:
                raise SyntaxError
            self.steps += Flattener(code).steps(body, StepContext(scope))
            self.functions[*scope, *(getattr(each, "name", "") for each in body[:1])] = code

    def words_around(self, scope: tuple[str, ...]) -> set[str]:
        """The identifiers of the outermost function in `scope`."""
        code = self.functions.get(scope[:1]) or self.functions.get(scope[:2], b"")
        return set(_IDENTIFIER.findall(_PROSE.sub(b"", code).decode(errors="replace")))


def _edits(path: str, old: _Version, new: _Version) -> Iterator[Edit]:
    removed, added = _unmatched(old.steps, new.steps, lambda step: (step.place, step.text))
    removed, added = _unmatched(removed, added, lambda step: step.text)
    if not removed and not added:
        return
    tokens = {id(step): tuple(_tokens(step.node)) for step in removed + added}
    removed, added = _unmatched(removed, added, lambda step: tokens[id(step)])
    if removed and added:
        nameless = _nameless(removed, tokens, new) | _nameless(added, tokens, old)
        removed, added = _unmatched(removed, added, lambda step: nameless[id(step)])
    groups: dict[StepContext, tuple[list[Step], list[Step]]] = defaultdict(lambda: ([], []))
    for side, steps in enumerate((removed, added)):
        for step in steps:
            groups[step.place][side].append(step)
    old_code, new_code = (squashed(each.source) if groups else "" for each in (old, new))
    for place, (went, came) in groups.items():
        if not came and all(step.is_condition for step in went):
            continue
        had, has = (_names(tokens[id(step)] for step in steps) for steps in (went, came))
        yield Edit(
            path,
            *place,
            names=tuple(sorted(had | has))[:_MAX_NAMES],
            new_names=tuple(sorted(had ^ has))[:_MAX_NAMES],
            before=_probes(went or _neighbours(came, old, new), new_code),
            after=tuple(each for each in _probes(came, old_code) if each not in old_code),
        )


def _unmatched(
    old: list[Step], new: list[Step], key: Callable[[Step], Hashable]
) -> tuple[list[Step], list[Step]]:
    def without(steps: list[Step], others: list[Step]) -> list[Step]:
        left = Counter(map(key, others))
        kept = []
        for step in steps:
            found = key(step)
            left[found] -= 1
            if left[found] < 0:
                kept.append(step)
        return kept

    return without(old, new), without(new, old)


def _nameless(steps: list[Step], tokens: dict[int, _Tokens], other: _Version) -> dict[int, _Tokens]:
    """A variable that the other side lacks may be there under another name."""
    known = {scope: other.words_around(scope) for scope in {step.place.scope for step in steps}}
    found = {}
    for step in steps:
        own, words = tokens[id(step)], known[step.place.scope]
        renamed = {t for t in own if t.startswith(_VARIABLE) and t[1:] not in words}
        found[id(step)] = tuple(_VARIABLE if token in renamed else token for token in own)
    return found


def _tokens(root: ast.AST) -> Iterator[str]:
    """The same for statements that differ only in layout or annotation."""
    if isinstance(root, ast.AnnAssign) and root.value:
        root = ast.Assign([root.target], root.value)
    # A function called in place of another is no renamed variable.
    called = set()
    for node in ast.walk(root):
        if isinstance(node, ast.Call):
            called.add(node.func)
        if isinstance(node, ast.Name):
            yield node.id if node in called else _VARIABLE + node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr
        elif isinstance(node, ast.keyword):
            yield node.arg or "**"
        elif isinstance(node, ast.Constant):
            yield node.value if isinstance(node.value, str) else f"<{node.value!r:.40}"
        elif not isinstance(node, ast.expr_context):
            yield f"<{type(node).__name__}"


def _names(all_tokens: Iterator[_Tokens]) -> set[str]:
    found = {token.removeprefix(_VARIABLE) for tokens in all_tokens for token in tokens}
    return {token for token in found if _IDENTIFIER.fullmatch(token)} - {"self", "torch"}


def _neighbours(added: list[Step], old: _Version, new: _Version) -> list[Step]:
    """Where statements were only added, the flaw is in the code around them."""
    had, came = {step.text for step in old.steps}, set(map(id, added))
    scope = added[0].place.scope
    kept = [s for s in new.steps if id(s) in came or (s.text in had and s.place.scope == scope)]
    pairs = [pair for pair in pairwise(kept) if (id(pair[0]) in came) != (id(pair[1]) in came)]
    return [step for pair in pairs for step in pair if id(step) not in came]


def _probes(steps: list[Step], other_side: str) -> tuple[str, ...]:
    """The longest statements, and of those the ones that tell the two sides apart."""
    texts = {step.text for step in steps}
    found = sorted(set(map(probe, texts)), key=lambda text: (-len(text), text))
    telling = [each for each in found[: 3 * _PROBES] if each not in other_side]
    return tuple((telling or found)[:_PROBES])
