"""What an analysis concludes. All of it can be recomputed from facts and the catalog."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

from uptake.domain.advisories import Advisory, AdvisoryCoverage
from uptake.domain.code import ReleaseTag
from uptake.domain.frameworks import Framework
from uptake.domain.offers import TreeOffers
from uptake.domain.pulls import PullFinding
from uptake.domain.usage import Difference, Setting
from uptake.domain.vocabulary import Change, Origin, Status, Subject, Tier


@dataclass(frozen=True, slots=True)
class Method:
    """What a user switches on. Its source is a paper, or else the page at `url`."""

    slug: str
    name: str
    origin: Origin
    subject: Subject
    published: dt.date | None = None
    arxiv_id: str | None = None
    url: str | None = None
    expansion: str | None = None
    summary: str | None = None
    aliases: tuple[str, ...] = ()
    part_of: str | None = None
    failures: tuple[str, ...] = ()
    differences: tuple[Difference, ...] = ()
    often_unnamed: bool = False


@dataclass(frozen=True, slots=True)
class Evidence:
    """A place in a repository, and in a sentence what it shows."""

    repository: str
    commit: str
    path: str
    line: int | None
    reason: str


@dataclass(frozen=True, slots=True)
class Event:
    """A commit that changed whether or where a method can be run."""

    change: Change
    repository: str
    commit: str
    date: dt.date
    pull_request: int | None = None


@dataclass(frozen=True, slots=True)
class Implementation:
    """A method in a framework. `repository`, `commit`, `date` and `pull_request` are the landing.

    `by_author` is None where the paper's authors are not known. Unless `is_named`, only a profile
    finds it, built in or made of general options: that shows no uptake of its paper.
    """

    method: str
    framework: str
    status: Status
    tier: Tier
    origin: Origin
    repository: str
    commit: str
    date: dt.date
    date_is_upper_bound: bool = False
    pull_request: int | None = None
    first_release: str | None = None
    by_author: bool | None = None
    settings: tuple[Setting, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    events: tuple[Event, ...] = ()
    is_named: bool = True
    # False for a recipe that the framework offers with some of its parts missing.
    is_whole: bool = True
    # A recipe that can be put together from other methods, and has no code of its own.
    is_combination: bool = False

    @property
    def history(self) -> tuple[Event, ...]:
        """The landing, then later changes."""
        landing = Event(Change.LANDED, self.repository, self.commit, self.date, self.pull_request)
        return landing, *(event for event in self.events if event.change is not Change.LANDED)


@dataclass(frozen=True, slots=True)
class Example:
    """The framework's own example for a method, and the values that it sets beside the switch."""

    path: str
    commit: str
    companions: tuple[Setting, ...]


@dataclass(frozen=True, slots=True)
class ReleaseState:
    """A method in the tree of one release. A release that never had it has no state.

    The status is `available`, `removed`, or `absent` where an option is declared but no code
    reads it. Such keys are in `ignored_keys`, whatever the status.
    """

    method: str
    framework: str
    release: str
    status: Status
    tier: Tier | None = None
    settings: tuple[Setting, ...] = ()
    ignored_keys: tuple[str, ...] = ()
    example: Example | None = None
    evidence: Evidence | None = None


@dataclass(frozen=True, slots=True)
class Mention:
    """A framework cites a paper, which by itself implements nothing."""

    arxiv_id: str
    framework: str
    date: dt.date
    present: bool
    evidence: Evidence


class Doubt(StrEnum):
    UNKNOWN_OPTION = "unknown_option"
    AMBIGUOUS_NAME = "ambiguous_name"


@dataclass(frozen=True, slots=True)
class ReviewItem:
    """An option that the matcher would not decide, and the catalog lines that would settle it."""

    doubt: Doubt
    framework: str
    option: str
    date: dt.date
    evidence: Evidence
    candidates: tuple[str, ...]
    catalog_lines: str


@dataclass(frozen=True, slots=True)
class Correction:
    """A finding that the catalog overruled, and why."""

    method: str
    framework: str
    reason: str
    link: str


@dataclass(frozen=True, slots=True)
class SlugRecord:
    """What a slug was given for: an arXiv id or a URL."""

    source: str
    redirects_to: str | None = None


def followed(ledger: Mapping[str, SlugRecord], slug: str) -> str:
    """Where a slug leads after any merges and renames."""
    seen = set()
    while slug not in seen and (record := ledger.get(slug)) and record.redirects_to:
        seen.add(slug)
        slug = record.redirects_to
    return slug


@dataclass(frozen=True, slots=True)
class SkippedFile:
    """A file that was not read whole: in `releases` or, with none, on the default branch."""

    repository: str
    path: str
    reason: str
    # Git lacks its content, which leaves "absent" unproven.
    is_missing: bool = False
    releases: tuple[str, ...] = ()

    @property
    def is_source(self) -> bool:
        return self.path.endswith(".py")


def missing_sources(files: Iterable[SkippedFile]) -> dict[str | None, str]:
    """By tag, and under None for the default branch, a Python file whose content git lacks."""
    missing = (file for file in files if file.is_missing and file.is_source)
    return {tag: file.path for file in missing for tag in file.releases or [None]}


@dataclass(frozen=True, slots=True)
class FrameworkCopy:
    """How far a framework's code has been read. `releases` are in version order."""

    framework: Framework
    as_of: dt.date | None = None
    head: str | None = None
    releases: tuple[ReleaseTag, ...] = ()
    unread_files: tuple[SkippedFile, ...] = ()
    has_python: bool = True


_OF_A_METHOD = ("implementations", "release_states", "pulls", "corrections")
_OF_A_FRAMEWORK = (
    *_OF_A_METHOD,
    "mentions",
    "review_items",
    "advisories",
    "advisory_coverage",
    "offers",
)


@dataclass
class Findings:
    """`keys` has a method's slug, a `name_key` that leads to it, and the kind of that key."""

    frameworks: list[FrameworkCopy] = field(default_factory=list)
    methods: list[Method] = field(default_factory=list)
    keys: dict[tuple[str, str], str] = field(default_factory=dict)
    implementations: list[Implementation] = field(default_factory=list)
    release_states: list[ReleaseState] = field(default_factory=list)
    advisories: list[Advisory] = field(default_factory=list)
    advisory_coverage: list[AdvisoryCoverage] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    pulls: list[PullFinding] = field(default_factory=list)
    review_items: list[ReviewItem] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    offers: list[TreeOffers] = field(default_factory=list)
    slugs: dict[str, SlugRecord] = field(default_factory=dict)

    @property
    def slugs_in_use(self) -> set[str]:
        return {record.method for part in _OF_A_METHOD for record in getattr(self, part)}

    def only(self, names: Collection[str]) -> "Findings":
        """What was found in those frameworks, without the methods."""
        parts = {
            part: [record for record in getattr(self, part) if record.framework in names]
            for part in _OF_A_FRAMEWORK
        }
        copies = [copy for copy in self.frameworks if copy.framework.name in names]
        return replace(Findings(copies), **parts)  # type: ignore[arg-type]

    def with_frameworks_of(self, other: "Findings") -> "Findings":
        """What `other` has of a framework takes the place of all that is here."""
        theirs = {copy.framework.name: copy for copy in other.frameworks}
        ours = self.only({copy.framework.name for copy in self.frameworks} - theirs.keys())
        parts = {part: getattr(ours, part) + getattr(other, part) for part in _OF_A_FRAMEWORK}
        copies = [theirs.get(copy.framework.name, copy) for copy in self.frameworks]
        return replace(self, frameworks=copies, **parts)

    def renamed(self, slugs: Mapping[str, str]) -> "Findings":
        """Where two methods have become one in a framework, the records of one stand for it."""
        parts = {}
        for part in _OF_A_METHOD:
            records = [record for record in getattr(self, part) if record.method in slugs]
            ranked = sorted(records, key=lambda r: (slugs[r.method] == r.method, r.method))
            standing = {(r.framework, slugs[r.method]): r.method for r in ranked}
            parts[part] = [
                record if slug == record.method else replace(record, method=slug)
                for record in records
                if standing[record.framework, (slug := slugs[record.method])] == record.method
            ]
        advisories = [advisory.renamed(slugs) for advisory in self.advisories]
        return replace(self, advisories=advisories, **parts)  # type: ignore[arg-type]
