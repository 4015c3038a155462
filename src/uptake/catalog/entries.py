"""The entries that a catalog file may have. Unknown fields are refused."""

import datetime as dt
import re
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    model_validator,
)

from uptake.catalog.advisories.format import HarmlessCommit, OperatorAdvisory
from uptake.catalog.profiles.conditions import Conditions, keys_in
from uptake.catalog.profiles.values import NULL
from uptake.catalog.spellings import Spelling
from uptake.domain.arxiv_ids import parse_id
from uptake.domain.objective import RULE_FACETS, FacetValue
from uptake.domain.vocabulary import Status, Subject, Tier

REPOSITORY_NAME = r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}/[A-Za-z0-9_][A-Za-z0-9._-]{0,99}"


def _arxiv_id(value: object) -> str:
    if not isinstance(value, str) or not (arxiv_id := parse_id(value)):
        raise ValueError('must be an arXiv id in quotes, such as "2507.18071"')
    return arxiv_id


def _regular_expression(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"is not a regular expression: {error}") from error
    return pattern


def _null(value: object) -> object:
    return None if value == NULL else value


Slug = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=80)]
Repository = Annotated[str, Field(pattern=f"^{REPOSITORY_NAME}$")]
Link = Annotated[str, Field(pattern=r"^https?://\S+$")]
Text = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00]*$")]
Sha = Annotated[str, Field(pattern=r"^[0-9a-f]{7,64}$")]
ArxivId = Annotated[str, PlainValidator(_arxiv_id)]
SpellingList = tuple[
    Annotated[Spelling, PlainValidator(lambda text: Spelling.parse(str(text)))], ...
]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class DifferenceEntry(_Entry):
    note: Text
    links: tuple[Link, ...] = Field(min_length=1)


class MethodEntry(_Entry):
    name: Text
    expansion: Text | None = None
    aliases: tuple[Text, ...] = ()
    arxiv_id: ArxivId | None = None
    url: Link | None = None
    published: dt.date | None = None
    subject: Subject = Subject.RL
    part_of: Slug | None = None
    summary: Text | None = None
    common_name: bool = False
    options: SpellingList = ()
    related_options: SpellingList = ()
    failures: tuple[str, ...] = ()
    former_slugs: tuple[Slug, ...] = ()
    differences: tuple[DifferenceEntry, ...] = ()
    # The facets that make it this method, the one that selects it first.
    computes: Conditions = {}
    # What else it needs in order to learn, though a run that lacks that still uses it.
    requires: Conditions = {}
    # Values to start from. Those of facets that `computes` leaves free are suggestions.
    objective: dict[str, Annotated[FacetValue, BeforeValidator(_null)]] = {}
    # Facets that say all it does, though other code with the same values does not bear its name.
    amounts_to: tuple[str, ...] = ()
    # Parts that no facet describes.
    uses: tuple[Slug, ...] = ()
    # `objective` and `uses` are its paper's whole recipe.
    is_recipe: bool = False
    # Frameworks build it in, or make it of general options, so finding no option proves nothing.
    often_unnamed: bool = False
    # Its name is also a model's, so code that bears it is not taken for it.
    only_by_profile: bool = False

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.arxiv_id is None) == (self.url is None):
            raise ValueError("needs either arxiv_id or url")
        return self

    @model_validator(mode="after")
    def _names_facets(self) -> Self:
        named = {*keys_in(self.computes | self.requires), *self.objective, *self.amounts_to}
        if strangers := sorted(named - RULE_FACETS.keys()):
            raise ValueError(f"{strangers[0]!r} is no facet; they are {', '.join(RULE_FACETS)}")
        return self

    @property
    def facets(self) -> tuple[str, ...]:
        """A move that keeps these keeps it. With none, it is carried by its name."""
        return (*self.computes, *self.amounts_to)

    @property
    def source(self) -> str:
        return self.arxiv_id or self.url or ""


class FrameworkEntry(_Entry):
    short_name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]*$")] | None = None
    title: Text | None = None
    recipe_repositories: tuple[Repository, ...] = ()
    former_names: tuple[Repository, ...] = ()
    renamed_to: Repository | None = None
    release_tags: Annotated[str, AfterValidator(_regular_expression)] | None = None
    company: Text | None = None
    in_audit: bool = False
    reward_argument: Annotated[str, Field(pattern=r"^\w{1,80}$")] | None = None


class CorrectionEntry(_Entry):
    """With `while_last_change`, it lapses once the finding's latest change is another commit."""

    file: str
    method: str
    framework: Repository
    reason: Text
    link: Link
    status: Status | None = None
    tier: Tier | None = None
    date: dt.date | None = None
    while_last_change: Sha | None = None
    commit: Sha | None = None
    pull_request: Annotated[int, Field(gt=0, lt=2**31)] | None = None
    first_release: Text | None = None
    removed_in: Text | None = None
    settings: dict[Text, Text] | None = None

    @model_validator(mode="after")
    def _overrules_code(self) -> Self:
        if self.status in (Status.PROPOSED, Status.DECLINED, Status.UNKNOWN):
            raise ValueError("status must be available, unreleased, removed or absent")
        return self


class SettledEntry(_Entry):
    """An option as /review shows it. With neither `method` nor `arxiv_id`, it is no method."""

    framework: Repository
    option: Text
    path: Text | None = None
    method: Slug | None = None
    arxiv_id: ArxivId | None = None

    @model_validator(mode="after")
    def _has_one_meaning(self) -> Self:
        if self.method and self.arxiv_id:
            raise ValueError("takes either method or arxiv_id")
        return self

    @property
    def is_dismissal(self) -> bool:
        return not (self.method or self.arxiv_id)

    def is_about(self, framework: str, option: str) -> bool:
        return option == self.option and framework.casefold() == self.framework.casefold()


class CatalogFile(_Entry):
    """`not_methods` are options that /review should stop asking about."""

    methods: dict[Slug, MethodEntry] = {}
    frameworks: dict[Repository, FrameworkEntry] = {}
    corrections: tuple[CorrectionEntry, ...] = ()
    not_methods: SpellingList = ()
    settled: tuple[SettledEntry, ...] = ()
    profiles: tuple[Text, ...] = ()
    advisories: tuple[OperatorAdvisory, ...] = ()
    harmless: tuple[HarmlessCommit, ...] = ()
