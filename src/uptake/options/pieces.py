"""Cut Python source into pieces, so that a new version costs only the pieces that changed."""

import re
from collections.abc import Iterator

_TOP_LEVEL = re.compile(rb"\n(?=[A-Za-z_@#])")
_MEMBER = re.compile(rb"\n(?=    [A-Za-z_@])")
_CLASS = re.compile(rb"^class \w+", re.MULTILINE)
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


def _joined(parts: list[bytes], prefixes: tuple[bytes, ...]) -> Iterator[tuple[int, bytes]]:
    offset, held, in_string = 0, [], False
    for part in parts:
        held.append(part)
        is_prefix = not in_string and part.startswith(prefixes)
        if b'"""' in part and part.count(b'"""') % 2 and not (is_prefix and part[0] == ord("#")):
            in_string = not in_string
        if in_string or is_prefix:
            continue
        piece = b"\n".join(held)
        yield offset, piece
        offset += piece.count(b"\n") + 1
        held = []
    if held:
        yield offset, b"\n".join(held)
