"""arXiv citations in any text file."""

import re
from collections.abc import Iterator

from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.code import Option, OptionKind
from uptake.options.declarations import OptionAtRow

# The dot comes first because a pattern that starts with a literal is many times quicker.
_LOOKS_LIKE_ID = re.compile(rb"\.\d\d\d\d(?<=\d\d[01]\d\.\d\d\d\d)")
_CONTEXT_BYTES = 200


def citation_options(content: bytes) -> Iterator[OptionAtRow]:
    """Each paper once, with the text around its first citation."""
    row, counted, seen = 0, 0, set()
    for found in _LOOKS_LIKE_ID.finditer(content):
        at = found.start()
        ids = cited_ids(content[max(0, at - 36) : at + 7].decode(errors="replace"))
        if not ids or ids[-1] in seen:
            continue
        seen.add(ids[-1])
        row += content.count(b"\n", counted, at)
        counted = at
        before = content[max(0, at - _CONTEXT_BYTES) : at].rpartition(b"\n")[2]
        after = content[at : at + _CONTEXT_BYTES // 2].partition(b"\n")[0]
        line = (before + after).decode(errors="replace").replace("\0", "").strip()
        yield row, Option(OptionKind.CITATION, value=ids[-1], note=line)
