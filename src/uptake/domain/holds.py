"""A hold lists what a framework would lose: methods by slug, and releases as `@TAG`."""

from collections.abc import Iterable


def release_loss(tag: str) -> str:
    return f"@{tag}"


def split_losses(losses: Iterable[str]) -> tuple[list[str], list[str]]:
    """The slugs and the tags."""
    listed = list(losses)
    return [e for e in listed if e[0] != "@"], [e[1:] for e in listed if e[0] == "@"]
