"""Look for a statement in another version of a file, however either is formatted."""

import re

from uptake.advisories.diffs.statements import FlatStatement, squashed
from uptake.domain.patches import Edit

_COMMENT = re.compile(rb"#[^\n]*")
_LAYOUT = b" \t\r\n\f\0,()\"'\\" + bytes(range(128, 256))
_MAX_CHARACTERS = 400
# A shorter one may be in any file.
_MIN_CHARACTERS = 12


def searchable(code: bytes) -> str:
    return _COMMENT.sub(b"", code).translate(None, _LAYOUT).decode()


def probe(statement: FlatStatement) -> str:
    """Its longest stretch without an emptied string. Empty if that tells nothing."""
    longest = max(map(squashed, statement.text.split('""')), key=len)
    is_telling = len(longest) >= _MIN_CHARACTERS and longest.isascii()
    return longest[:_MAX_CHARACTERS] if is_telling else ""


def is_mended(edit: Edit, code: str) -> bool:
    """`code` is `searchable`."""
    return bool(edit.after) and all(text in code for text in edit.after)


def is_flawed(edit: Edit, code: str) -> bool:
    return any(text in code for text in edit.before) and not is_mended(edit, code)
