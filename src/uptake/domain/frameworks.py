"""Frameworks and links into their repositories."""

import re
from dataclasses import dataclass
from urllib.parse import quote

_GITHUB = re.compile(r"\A(?:https?://|git@)?(?:www\.)?github\.com[/:]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Framework:
    """One or more repositories under one name. Releases are the tags of the first."""

    name: str
    short_name: str
    title: str
    recipe_repositories: tuple[str, ...] = ()
    former_names: tuple[str, ...] = ()
    release_tags: str | None = None
    company: str | None = None
    in_audit: bool = False
    # The trainer's argument that takes reward functions, where a run is set up in Python.
    reward_argument: str | None = None

    @property
    def repositories(self) -> tuple[str, ...]:
        return (self.name, *self.recipe_repositories)

    @property
    def folded_names(self) -> set[str]:
        known = (*self.repositories, self.short_name, self.title, *self.former_names)
        return {each.casefold() for each in known}

    def is_called(self, name: str) -> bool:
        return typed_name(name).casefold() in self.folded_names


def typed_name(text: str) -> str:
    """A framework's name, without the GitHub address that it may be pasted in."""
    return _GITHUB.sub("", text.strip()).removesuffix("/").removesuffix(".git")


def commit_url(repository: str, commit: str) -> str:
    return f"https://github.com/{repository}/commit/{commit}"


def thread_url(repository: str, number: int) -> str:
    """GitHub sends `/issues/N` on to the pull request where N is one."""
    return f"https://github.com/{repository}/issues/{number}"


def permalink(repository: str, commit: str, path: str, line: int | None = None) -> str:
    anchor = f"#L{line}" if line else ""
    return f"https://github.com/{repository}/blob/{commit}/{quote(path)}{anchor}"
