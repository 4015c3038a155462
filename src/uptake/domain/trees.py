"""The files of one version of a framework, wherever they are kept."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Mount(NamedTuple):
    """The files under `folder` are a commit of the framework's recipe repository `number`."""

    folder: str
    number: int
    commit: str


@dataclass(frozen=True, eq=False)
class SourceTree:
    """A commit, a checkout or an installed package. Files are opened only when asked for.

    `files` gives each path an id of its content: equal ids mean equal bytes, so work can be
    cached by them. `load` gives an id's bytes, or the reason why they cannot be had.
    """

    files: Mapping[str, str]
    load: Callable[[str], bytes | str]
    # An installed package has no examples, and lacks folders such as `src/` above its code.
    is_installed: bool = False
    mounts: tuple[Mount, ...] = ()
    # The folders of submodules whose files we do not have.
    unmounted: tuple[str, ...] = ()
    # The files that were asked for and could not be had, with the reason.
    unreadable: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, texts: Mapping[str, str]) -> "SourceTree":
        """In memory."""
        return cls(texts, str.encode)

    def read(self, path: str) -> bytes | None:
        """None where there is no such file, or it cannot be had."""
        if path not in self.files:
            return None
        content = self.load(self.files[path])
        if isinstance(content, str):
            self.unreadable[path] = content
            return None
        return content

    def locate(self, repository_path: str) -> str | None:
        """The path that this tree has for a file of the framework's repository."""
        path = repository_path
        while self.is_installed and path not in self.files and path.count("/") > 1:
            path = path.partition("/")[2]
        return path if path in self.files else None
