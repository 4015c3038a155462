"""Frameworks and links into their repositories."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from uptake.domain.addresses import is_at_github, web_address

_GITHUB = re.compile(r"\A(?:https?://|git@)?(?:www\.)?github\.com[/:]", re.IGNORECASE)
_addresses: ContextVar[Mapping[str, str] | None] = ContextVar("addresses", default=None)
_web_address = lru_cache(web_address)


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
    # Its name on GitHub today, where `name` is kept because it is exported.
    renamed_to: str | None = None
    # Where it is read from, if not from UPTAKE_GIT_URL. It holds no credentials.
    address: str | None = None
    upstream: str | None = None

    @property
    def is_on_github(self) -> bool:
        return self.address is None or is_at_github(self.name, self.address)

    @property
    def repositories(self) -> tuple[str, ...]:
        return (self.name, *self.recipe_repositories)

    @property
    def folded_names(self) -> set[str]:
        known = (*self.repositories, self.short_name, self.title, *self.former_names)
        return {name.casefold() for name in (*known, self.renamed_to) if name}

    def is_called(self, name: str) -> bool:
        return typed_name(name).casefold() in self.folded_names


@dataclass(frozen=True, slots=True)
class FrameworkChoice:
    """What an operator said of one."""

    tracked: bool
    address: str | None = None
    upstream: str | None = None


def typed_name(text: str) -> str:
    """A framework's name, without the GitHub address that it may be pasted in."""
    return _GITHUB.sub("", text.strip()).removesuffix("/").removesuffix(".git")


@contextmanager
def linking_to(addresses: Mapping[str, str]) -> Iterator[None]:
    """Within it, links into these repositories lead to their own addresses, and not to GitHub."""
    token = _addresses.set(addresses)
    try:
        yield
    finally:
        _addresses.reset(token)


def own_address(repository: str) -> str | None:
    return (_addresses.get() or {}).get(repository)


def repository_url(repository: str, page: str = "") -> str:
    """A folder has no pages, so one is named in the fragment."""
    address = own_address(repository)
    home = _web_address(address) if address else f"https://github.com/{repository}"
    separator = "#" if home.startswith("file:") else "/-/" if "//gitlab." in home else "/"
    return f"{home}{separator}{page}" if page else home


def commit_url(repository: str, commit: str) -> str:
    return repository_url(repository, f"commit/{commit}")


def thread_url(repository: str, number: int) -> str:
    """GitHub sends `/issues/N` on to the pull request where N is one."""
    return repository_url(repository, f"issues/{number}")


def permalink(repository: str, commit: str, path: str, line: int | None = None) -> str:
    place = quote(path) + (f"#L{line}" if line else "")
    if (home := repository_url(repository)).startswith("file:"):
        return f"{home}/{place}"
    return repository_url(repository, f"blob/{commit}/{place}")
