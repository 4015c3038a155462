"""Find an anchor's statements in a tree, and digest them apart from layout, comments and prose."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from uptake.catalog.profiles.format import Anchor
from uptake.domain.anchors import AnchoredCode, Fingerprint
from uptake.domain.trees import SourceTree

_LANGUAGE = Language(tree_sitter_python.language())
_DEFINITIONS = ("function_definition", "class_definition")
_CLAUSES = ("elif_clause", "else_clause", "except_clause", "finally_clause")
# A formatter adds and drops these, and an annotation changes nothing that is computed.
_LAYOUT = {"comment", "line_continuation", ",", "string_start", "string_end", "type", "->"}


@dataclass(frozen=True, slots=True)
class Excerpt:
    code: AnchoredCode
    text: str


def excerpts_in(tree: SourceTree, anchors: Iterable[Anchor]) -> dict[str, Excerpt | None]:
    """By each anchor's identity; None where the tree lacks it."""
    read = cache(lambda path: tree.read(tree.locate(path) or path))

    def find(anchor: Anchor) -> Excerpt | None:
        found = (_in_file(anchor, path, source) for path in anchor.path if (source := read(path)))
        try:
            return next(filter(None, found), None)
        except RecursionError:
            return None

    return {anchor.identity: find(anchor) for anchor in anchors}


def fingerprint_of(tree: SourceTree, anchors: Iterable[Anchor]) -> Fingerprint:
    return {
        identity: found.code if found else None
        for identity, found in excerpts_in(tree, anchors).items()
    }


@lru_cache(512)
def _in_file(anchor: Anchor, path: str, source: bytes) -> Excerpt | None:
    names = {name.encode() for name in anchor.names}
    scopes = [scope for symbol in anchor.symbol for scope in _scopes(_parse(source), symbol)]
    nodes = [node for scope in scopes for node in (_slice(scope, names) if names else [scope])]
    if not nodes:
        return None
    digest = hashlib.sha256(b"\0".join(token for node in nodes for token in _tokens(node)))
    rows = sorted({row for node in nodes for row in _rows(node)})
    lines = source.split(b"\n")
    first = next((node for node in nodes if _mentions(node, names)), nodes[0])
    code = AnchoredCode(digest.hexdigest()[:10], path, first.start_point.row + 1)
    return Excerpt(code, b"\n".join(lines[row] for row in rows).decode(errors="replace"))


@lru_cache(16)
def _parse(source: bytes) -> Node:
    return Parser(_LANGUAGE).parse(source).root_node


def _scopes(root: Node, symbol: str) -> list[Node]:
    scopes = [root]
    for name in filter(None, symbol.split(".")):
        scopes = [found for scope in scopes for found in _definitions(scope, name.encode())]
    return scopes


def _definitions(scope: Node, name: bytes) -> Iterator[Node]:
    for child in scope.named_children:
        if child.type in _DEFINITIONS:
            if (named := child.child_by_field_name("name")) and named.text == name:
                yield child
        elif child.type != "expression_statement":
            yield from _definitions(child, name)


def _slice(statement: Node, names: set[bytes]) -> list[Node]:
    """What mentions a name, under the headings that guard it. A heading brings its whole block."""
    if not any(name in (statement.text or b"") for name in names):
        return []
    if statement.type in ("module", "block", "decorated_definition"):
        return [node for child in statement.named_children for node in _slice(child, names)]
    blocks = [child for child in statement.children if child.type == "block"]
    if not blocks:
        return [statement] if _mentions(statement, names) else []
    heading = [child for child in statement.children if child.type not in ("block", *_CLAUSES)]
    if statement.type in _DEFINITIONS:
        return _slice(blocks[0], names)
    clauses = [child for child in statement.children if child.type in _CLAUSES]
    if any(_mentions(node, names) for node in heading):
        # The `else` is what happens where the name's condition fails.
        own = [*blocks, *(clause for clause in clauses if clause.type == "else_clause")]
        clauses = [clause for clause in clauses if clause.type != "else_clause"]
    else:
        own = _slice(blocks[0], names)
    own += [node for clause in clauses for node in _slice(clause, names)]
    return [*heading, *own] if own else []


def _mentions(node: Node, names: set[bytes]) -> bool:
    return not names.isdisjoint(_tokens(node))


def _tokens(node: Node) -> Iterator[bytes]:
    if node.type in _LAYOUT or _is_docstring(node):
        return
    if node.type == "string" and b" " in (node.text or b""):
        yield b"prose"
    elif node.type == "parenthesized_expression":
        for child in node.named_children:
            yield from _tokens(child)
    elif node.child_count:
        for child in node.children:
            yield from _tokens(child)
        if node.type in ("block", "binary_operator", "boolean_operator"):
            # Marks where it ends, as indentation and brackets did.
            yield b";"
    else:
        yield node.text or b""


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and node.children[0].type == "string"


def _rows(node: Node) -> Iterator[int]:
    if node.type == "comment" or _is_docstring(node):
        return
    if node.start_point.row == node.end_point.row or node.type == "string":
        yield node.start_point.row
    else:
        for child in node.children:
            yield from _rows(child)
