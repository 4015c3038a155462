"""Look for a statement in another version of a file, however either is formatted."""

import re

from uptake.domain.fixes import Edit

_COMMENT = re.compile(rb"#[^\n]*")
_LAYOUT = b" \t\r\n\f\0,()\"'\\" + bytes(range(128, 256))
_MAX_CHARACTERS = 400


def squashed(code: bytes) -> str:
    return _COMMENT.sub(b"", code).translate(None, _LAYOUT).decode()


def probe(statement: bytes) -> str:
    return squashed(statement)[:_MAX_CHARACTERS]


def is_mended(edit: Edit, code: str) -> bool:
    """`code` is squashed."""
    return bool(edit.after) and all(each in code for each in edit.after)


def is_flawed(edit: Edit, code: str) -> bool:
    return any(each in code for each in edit.before) and not is_mended(edit, code)
