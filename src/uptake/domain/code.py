"""What is read from a framework's repository. None of it depends on papers or the catalog."""

import datetime as dt
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from uptake.domain.vocabulary import Syntax


class OptionKind(StrEnum):
    FLAG = "flag"  # a command-line flag, or one of its choices
    FIELD = "field"  # a field of a config class, or one of its values
    DEFAULT = "default"  # a key of the framework's own YAML or TOML defaults
    MEMBER = "member"  # a value of an enum or a named Literal
    ENTRY = "entry"  # a name in a registry
    BRANCH = "branch"  # a string that a config value is compared with
    DOCUMENTED = "documented"  # a value that a key's help text quotes
    READ = "read"  # a config key that algorithm code reads
    CLASS = "class"
    FUNCTION = "function"
    ENTRYPOINT = "entrypoint"
    # The rest are no ways in, but are found and dated in the same way.
    TYPE_ALIAS = "type_alias"
    CITATION = "citation"
    UNREAD = "unread"  # a declared key that no core code reads; the value is another reader's path
    SKIPPED = "skipped"  # a file not read whole; the value says why, the key names a missing blob


class Option(NamedTuple):
    """A way in. A key without a value stands for the key itself.

    `owner` is the class that declares it, `type` its annotation or bases, `note` the help text
    and comments beside it, and `cited` the arXiv ids in those.
    """

    kind: OptionKind
    key: str = ""
    value: str = ""
    owner: str = ""
    default: str | None = None
    type: str = ""
    note: str = ""
    cited: tuple[str, ...] = ()

    @property
    def missing_blob(self) -> str:
        """The id of the file's content, if git lacked that."""
        return self.key if self.kind is OptionKind.SKIPPED else ""


@dataclass(slots=True, eq=False)
class Span:
    """An option in one file, from position `first` until (not including) `end`.

    Positions count commits or releases. `option` and `line` are as last seen, and `cited_since`
    has every paper ever cited beside the option, with the position at which it first was.
    """

    path: str
    option: Option
    first: int
    first_line: int
    line: int
    end: int | None = None
    cited_since: dict[str, int] = field(default_factory=dict)

    def covers(self, position: int) -> bool:
        return self.first <= position and (self.end is None or position < self.end)


@dataclass(slots=True, eq=False)
class ConfigSpan:
    """One version of a launch script, config file or code block in the docs."""

    path: str
    line: int
    syntax: Syntax
    settings: dict[str, str]
    cited: list[str]
    first: int = 0
    end: int | None = None

    def covers(self, position: int) -> bool:
        return self.first <= position and (self.end is None or position < self.end)


@dataclass(frozen=True, slots=True)
class GitCommit:
    """A first-parent commit. `new_sources` is the net number of Python files that it adds."""

    position: int
    sha: str
    time: dt.datetime
    author: str
    message: str
    pull_request: int | None
    new_sources: int
    changed_files: int

    @property
    def date(self) -> dt.date:
        return self.time.date()

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


@dataclass(frozen=True, slots=True)
class ReleaseTag:
    """A stable tag. `position` is the order of reading; `pins` are its submodules' commits."""

    position: int
    tag: str
    commit: str
    date: dt.date
    pins: tuple[str, ...] = ()


@dataclass(slots=True)
class Track:
    """The options and configs of a sequence of trees."""

    spans: list[Span] = field(default_factory=list)
    configs: list[ConfigSpan] = field(default_factory=list)


@dataclass(slots=True)
class RepositoryFacts:
    """`history` follows `commits`, `released` follows `releases`.

    `head` has what is worked out for whole trees only: configs and unread keys.
    """

    name: str
    as_of: dt.date
    commits: list[GitCommit] = field(default_factory=list)
    history: Track = field(default_factory=Track)
    head: Track = field(default_factory=Track)
    releases: list[ReleaseTag] = field(default_factory=list)
    released: Track = field(default_factory=Track)

    @property
    def missing_blobs(self) -> list[str]:
        spans = (span for track in (self.history, self.head, self.released) for span in track.spans)
        return sorted({span.option.missing_blob for span in spans} - {""})
