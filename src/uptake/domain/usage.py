"""What a user needs to switch a method on. Apart from the findings, which are slow to import."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Setting:
    """`key` is whole, or `trainer`, or `entrypoint`; `text` is the line to copy.

    `default` is what the framework uses when the key is not given, where that is known.
    """

    key: str
    value: str
    text: str
    default: str | None = None

    @property
    def names_program(self) -> bool:
        """It selects a trainer class or a script, and is no key of a config."""
        return self.key in ("trainer", "entrypoint")


@dataclass(frozen=True, slots=True)
class Difference:
    """One name meaning different things in different frameworks, with links to the code."""

    note: str
    links: tuple[str, ...]

    def is_about(self, framework: str) -> bool:
        """`framework` is `owner/name`. A note with no link is about them all."""
        repository = f"/{framework}/".casefold()
        return not self.links or any(repository in link.casefold() for link in self.links)
