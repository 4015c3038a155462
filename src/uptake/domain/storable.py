"""Make outside text fit for both databases."""

import re

# PostgreSQL rejects NUL, and neither database can encode half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    # Most text is plain, and these two checks are far quicker than the search.
    return _UNSTORABLE.sub("", text) if "\0" in text or not text.isascii() else text
