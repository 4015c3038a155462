"""How a file is noted when git lacks its content, which leaves "absent" unproven."""

from collections.abc import Iterable

MISSING = "its content is missing from the git directory"
_IN_RELEASES = f"{MISSING}, in "


def missing_in(tags: Iterable[str]) -> str:
    return _IN_RELEASES + ", ".join(tags)


def hides_source(path: str, reason: str, tag: str | None) -> bool:
    """Whether an unread file is Python that git lacks: at `tag`, or else on the default branch."""
    if not path.endswith(".py"):
        return False
    if tag is None:
        return reason == MISSING
    # A tag holds no space.
    return reason.startswith(_IN_RELEASES) and tag in reason[len(_IN_RELEASES) :].split(", ")
