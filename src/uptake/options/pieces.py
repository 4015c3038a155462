"""Cut source into pieces, so that a new version costs only the pieces that changed."""

import re
from collections.abc import Iterator

_TOP_LEVEL = re.compile(rb"\n(?=[A-Za-z_@#])")
_MEMBER = re.compile(rb"\n(?=    [A-Za-z_@])")
_CLASS = re.compile(rb"^class \w+", re.MULTILINE)
_YAML_HEADING = re.compile(rb"(?:#.*+\n++)*+(\w++:\n)(?=\n*+  [\w#])")
_YAML_CHILD = re.compile(rb"\n(?=  [\w#])")
_METHOD_STARTS = (b"    def ", b"    async def ", b"    @")


def statements(source: bytes) -> Iterator[tuple[int, bytes]]:
    """Top-level statements with the comments and decorators above them, and their line offsets."""
    return _joined(_TOP_LEVEL.split(source), (b"@", b"#"))


def is_class(statement: bytes) -> bool:
    return statement.startswith((b"class ", b"@", b"#")) and bool(_CLASS.search(statement))


def class_parts(statement: bytes) -> tuple[bytes, list[tuple[int, bytes]]]:
    """The class with its methods blanked out, and the methods with their line offsets."""
    outline, methods = [], []
    for offset, member in _joined(_MEMBER.split(statement), (b"    @",)):
        if member.startswith(_METHOD_STARTS):
            methods.append((offset, member))
            outline.append(b"\n" * member.count(b"\n"))
        else:
            outline.append(member)
    return b"\n".join(outline).rstrip(), methods


def yaml_blocks(source: bytes) -> Iterator[tuple[int, bytes]]:
    """Each second-level block under the line of its top-level key, as a document of its own."""
    for offset, block in _joined(_TOP_LEVEL.split(source), (b"#",)):
        heading = _YAML_HEADING.match(block)
        if not heading:
            yield offset, block
            continue
        offset += block.count(b"\n", 0, heading.end())
        for inner, part in _joined(_YAML_CHILD.split(block[heading.end() :]), (b"  #",)):
            yield offset + inner - 1, heading[1] + part


def _joined(parts: list[bytes], prefixes: tuple[bytes, ...]) -> Iterator[tuple[int, bytes]]:
    """Joins a comment or decorator to what follows, and the parts of one long string."""
    offset, held, in_string = 0, [], False
    for part in parts:
        is_prefix = not in_string and part.startswith(prefixes)
        if b'"""' in part:
            # Quotes in the comment that a part starts with open no string.
            code = part.partition(b"\n")[2] if is_prefix else part
            in_string ^= code.count(b'"""') % 2 == 1
        if in_string or is_prefix:
            held.append(part)
            continue
        if held:
            part, held = b"\n".join([*held, part]), []
        yield offset, part
        offset += part.count(b"\n") + 1
    if held:
        yield offset, b"\n".join(held)
