"""The files that an input includes. They are opened only through the caller's function."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from uptake.configs.records import FileOpener, Gap, GapKind, Include, IncludeKind
from uptake.domain.errors import InputError, LimitError

MAX_FILES = 200
_UNKNOWN_START = re.compile(r"^.*(?:\$\w+|\$\{.*\}|\$\(.*\))[^/]*/")


@dataclass(frozen=True)
class OpenedFile:
    """For a file that the script itself writes, `path` and `first_line` are in that script."""

    name: str
    path: str
    text: str
    first_line: int = 1


@dataclass
class Files:
    open_file: FileOpener | None = None
    includes: list[Include] = field(default_factory=list)
    _written: dict[str, OpenedFile] = field(default_factory=dict)
    _mounted: dict[str, OpenedFile] = field(default_factory=dict)
    _being_read: list[OpenedFile] = field(default_factory=list)
    _opened: int = 0

    def write(self, name: str, text: str, file: str, line: int, appends: bool) -> None:
        name = posixpath.normpath(name)
        if appends and (start := self._written.get(name)):
            self._written[name] = OpenedFile(name, start.path, start.text + text, start.first_line)
        elif not appends:
            self._written[name] = OpenedFile(name, file, text, line)

    def mount(self, name: str, text: str, file: str, line: int) -> None:
        """A file that a job brings with it, and may find in any folder."""
        self._mounted[name] = OpenedFile(name, file, text, line)

    @contextmanager
    def including(
        self, kind: IncludeKind, name: str, line: int, file: str, *directories: str
    ) -> Iterator[OpenedFile | None]:
        """Gives None for a file that cannot be had, or that includes itself."""
        own = self._written.get(posixpath.normpath(name))
        own = own or self._mounted.get(posixpath.basename(name))
        opened = own or self._find(name, file, directories)
        self.includes.append(Include(kind, name, line, file, opened.path if opened else None))
        if not opened or opened in self._being_read:
            yield None
            return
        self._opened += 1
        if self._opened > MAX_FILES:
            raise LimitError(f"it includes more than {MAX_FILES} files")
        self._being_read.append(opened)
        try:
            yield opened
        except LimitError:
            raise
        except InputError as error:
            raise InputError(f"line {line} includes {name}, and {error}") from error
        finally:
            self._being_read.pop()

    def gaps(self) -> list[Gap]:
        kind = GapKind.NOT_FOUND if self.open_file else GapKind.NOT_OPENED
        missed = (include for include in self.includes if include.path is None)
        return [Gap(kind, include.name, include.line, include.file) for include in missed]

    def _find(self, name: str, file: str, directories: tuple[str, ...]) -> OpenedFile | None:
        if not self.open_file:
            return None
        # We do not know where a script is started: beside it, or in a folder above it.
        folders = [*directories, posixpath.dirname(file)]
        while posixpath.basename(folders[-1]) not in ("", ".", ".."):
            folders.append(posixpath.dirname(folders[-1]))
        relative = _UNKNOWN_START.sub("", name[:1000])
        paths = (posixpath.normpath(posixpath.join(folder, relative)) for folder in (*folders, "."))
        for path in dict.fromkeys(paths):
            if "$" not in path and (text := self.open_file(path)) is not None:
                return OpenedFile(path, path, text.replace("\r\n", "\n"))
        return None
