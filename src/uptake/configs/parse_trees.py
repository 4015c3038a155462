"""What the readers of shell and of Python share of tree-sitter."""

import re
import time
from collections.abc import Iterator
from itertools import islice

from tree_sitter import Language, Node, Parser

from uptake.domain.errors import LimitError

MAX_WORDS = 100_000
_WORD = re.compile(r"^[ \t]*+#.*|([\w.=+-]++|\S)", re.MULTILINE)
_SHORT = 20_000
_CHUNK = 256
_MAX_CPU_SECONDS = 2
_MAX_FAULTS = 20


def refuse_too_many_words(code: str) -> None:
    if len(code) > MAX_WORDS:
        words = (found for found in _WORD.finditer(code) if found[1])
        if next(islice(words, MAX_WORDS, None), None):
            raise LimitError(f"it has over {MAX_WORDS:,} words outside its comments")


def parse_tree(language: Language, source: bytes) -> Node:
    if len(source) > _SHORT:
        _refuse_if_too_costly(language, source)
    return Parser(language).parse(source).root_node


def _refuse_if_too_costly(language: Language, source: bytes) -> None:
    """Recovering from thousands of errors takes tree-sitter quadratic time."""
    deadline = time.thread_time() + _MAX_CPU_SECONDS

    def chunk(offset: int, _: object) -> bytes:
        return source[offset : offset + _CHUNK] if time.thread_time() < deadline else b""

    Parser(language).parse(chunk)
    if time.thread_time() >= deadline:
        raise LimitError("it has too many errors of syntax")


def faulty_nodes(root: Node) -> Iterator[Node]:
    """The first places where the grammar was not met."""
    return islice(_faulty_nodes(root), _MAX_FAULTS)


def _faulty_nodes(root: Node) -> Iterator[Node]:
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or not inner:
            yield node
        else:
            pending += reversed(inner)
