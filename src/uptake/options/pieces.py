"""Cut source into pieces, so that a new version of a file costs only the pieces that changed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter

# The text, without its last line end, and its number of lines.
Piece = tuple[bytes, int]

_CLASS = re.compile(rb"(?:[@#].*\n|[ )\]].*\n|\n)*+class (\w+)")
_METHOD_STARTS = (b"    def ", b"    async def ", b"    @")
_YAML_HEADING = re.compile(rb"(?:#.*+\n++)*+(\w{1,500}+:\n)(?=\n*+  [\w#])")


@dataclass(frozen=True)
class Splitter:
    """Cuts at `boundary`. A comment or decorator stays with what follows; strings stay whole."""

    boundary: re.Pattern[bytes]
    prefixes: tuple[bytes, ...]

    def cut(self, source: bytes, previous: list[Piece]) -> list[Piece]:
        """The pieces that `previous` has at either end are taken over, not cut again."""
        head, start = _shared_head(source, previous)
        tail, end = _shared_tail(source, previous[head + 1 :], start)
        middle, is_closed = self._cut(source[start:end])
        if tail and not is_closed:
            middle, tail = self._cut(source[start:])[0], []
        return previous[:head] + middle + tail

    def _cut(self, source: bytes) -> tuple[list[Piece], bool]:
        pieces, held, in_string = [], [], False
        for part in self.boundary.split(source):
            is_prefix = not in_string and part.startswith(self.prefixes)
            if b'"""' in part:
                # Quotes in the comment that a part starts with open no string.
                code = part.partition(b"\n")[2] if is_prefix else part
                in_string ^= code.count(b'"""') % 2 == 1
            held.append(part)
            if not (in_string or is_prefix):
                pieces.append(_piece(held))
                held = []
        return ([*pieces, _piece(held)], False) if held else (pieces, True)


STATEMENTS = Splitter(re.compile(rb"\n(?=[A-Za-z_@#])"), (b"@", b"#"))
MEMBERS = Splitter(re.compile(rb"\n(?=    [A-Za-z_@])"), (b"    @",))
_YAML_KEYS = Splitter(STATEMENTS.boundary, (b"#",))
_YAML_CHILDREN = Splitter(re.compile(rb"\n(?=  [\w#])"), (b"  #",))


def _piece(parts: list[bytes]) -> Piece:
    text = b"\n".join(parts)
    return text, text.count(b"\n") + 1


def _shared_head(source: bytes, previous: list[Piece]) -> tuple[int, int]:
    """A piece is known to end where it did only if the next one is there too."""
    count = start = after = 0
    for index, (text, _) in enumerate(previous):
        if not source.startswith(text, after) or (index and source[after - 1] != 10):
            break
        count, start = index, after
        after += len(text) + 1
    return count, start


def _shared_tail(source: bytes, previous: list[Piece], start: int) -> tuple[list[Piece], int]:
    end, first = len(source), len(previous)
    for text, _ in reversed(previous):
        before = end - len(text) - 1
        if before <= start or source[before] != 10 or not source.startswith(text, before + 1):
            break
        end, first = before, first - 1
    return previous[first:], end


def with_offsets(pieces: list[Piece]) -> Iterator[tuple[int, bytes]]:
    return zip(_offsets(pieces), map(itemgetter(0), pieces), strict=False)


def class_name(statement: bytes) -> bytes | None:
    found = _CLASS.match(statement)
    return found[1] if found else None


def outline_and_methods(members: list[Piece]) -> tuple[bytes, list[tuple[int, bytes]]]:
    """A class with its methods blanked out, and the methods with their line offsets."""
    outline, methods, blank = [], [], 0
    for offset, (text, lines) in zip(_offsets(members), members, strict=False):
        if text.startswith(_METHOD_STARTS):
            methods.append((offset, text))
            blank += lines
        else:
            outline.append(b"\n" * blank + text if blank else text)
            blank = 0
    return b"\n".join(outline), methods


def _offsets(pieces: list[Piece]) -> Iterator[int]:
    return accumulate(map(itemgetter(1), pieces), initial=0)


def yaml_blocks(source: bytes) -> Iterator[tuple[int, bytes]]:
    """Each second-level block under the line of its top-level key, as a document of its own."""
    for offset, block in with_offsets(_YAML_KEYS.cut(source, [])):
        heading = _YAML_HEADING.match(block)
        if not heading:
            yield offset, block
            continue
        offset += block.count(b"\n", 0, heading.end())
        for inner, part in with_offsets(_YAML_CHILDREN.cut(block[heading.end() :], [])):
            yield offset + inner - 1, heading[1] + part
