"""The ways in which an RL run goes wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import urlencode

from uptake.domain.frameworks import repository_url


@dataclass(frozen=True, slots=True)
class Failure:
    """`symptoms` are shown to people; the fields after it are only for finding it in text.

    `terms` name it outright, as a paper would. `complaints` are a user's words for it, and so is
    each of `signs`: a quantity and the way it moves, both keys of the catalog's vocabulary.
    The signs in `together` mean it only where a text has them all.
    """

    slug: str
    title: str
    summary: str
    symptoms: tuple[str, ...]
    terms: tuple[str, ...]
    complaints: tuple[str, ...] = ()
    signs: tuple[tuple[str, str], ...] = ()
    together: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True)
class FailureCatalog:
    """The failures, and the words for each quantity and movement in their signs."""

    failures: tuple[Failure, ...]
    quantities: Mapping[str, tuple[str, ...]]
    movements: Mapping[str, tuple[str, ...]]


class ClaimBasis(StrEnum):
    """Who says that a method addresses a failure."""

    CATALOG = "catalog"
    ABSTRACT = "abstract"


@dataclass(frozen=True)
class FailureFindings:
    """`claims` are by method and failure. `read` has the failures that each changed paper names."""

    failures: Sequence[Failure]
    claims: Mapping[tuple[str, str], ClaimBasis]
    digests: Mapping[str, str]
    read: Mapping[str, Sequence[str]]
    outdated: Sequence[str]


def report_url(repository: str, failure_title: str) -> str:
    """A new issue in `repository`, prefilled with what maintainers ask of such a report."""
    prompts = ("What I see, and from which step", "Version or commit", "Model and method", "Config")
    body = "".join(f"### {prompt}\n\n\n" for prompt in (*prompts, "What I have tried"))
    query = urlencode({"title": f"{failure_title} during RL training", "body": body})
    return repository_url(repository, f"issues/new?{query}")
