"""How a file is noted when git lacks its content, which leaves "absent" unproven."""

from collections.abc import Iterable

MISSING = "its content is missing from the git directory"
_IN_RELEASES = f"{MISSING}, in "


def missing_in(tags: Iterable[str]) -> str:
    return _IN_RELEASES + ", ".join(tags)


def is_missing(reason: str, tag: str | None) -> bool:
    """In that release or, with no tag, on the default branch."""
    if tag is None:
        return reason == MISSING
    # A tag holds no space.
    return reason.startswith(_IN_RELEASES) and tag in reason[len(_IN_RELEASES) :].split(", ")
