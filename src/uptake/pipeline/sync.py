"""Fetch what is new from each source, then analyse."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from uptake.domain.errors import InputError, SourceError
from uptake.domain.frameworks import Framework
from uptake.pipeline.analysis import analyze
from uptake.pipeline.code import NO_RELEASES, sync_code
from uptake.pipeline.fixes import sync_patches
from uptake.pipeline.frameworks import tracked_frameworks
from uptake.pipeline.fulltext import sync_fulltext
from uptake.pipeline.instance import Instance
from uptake.pipeline.papers import sync_papers
from uptake.pipeline.pulls import sync_pulls, with_unread_code
from uptake.pipeline.rules import sync_rules
from uptake.pipeline.threads import sync_threads
from uptake.pipeline.tracked import find_framework
from uptake.pipeline.wanted import wanted_papers

Step = Callable[[Instance, Sequence[Framework]], list[str]]


def _code(instance: Instance, frameworks: Sequence[Framework]) -> list[str]:
    patterns: dict[str, str | None] = {}
    for framework in frameworks:
        patterns[framework.name] = framework.release_tags
        patterns |= dict.fromkeys(framework.recipe_repositories, NO_RELEASES)
    failures = sync_code(instance, patterns) + sync_patches(instance, frameworks)
    return failures + sync_rules(instance, frameworks)


def _pulls(instance: Instance, frameworks: Sequence[Framework]) -> list[str]:
    return _code(instance, with_unread_code(instance, frameworks)) + sync_pulls(
        instance, frameworks
    )


def _papers(instance: Instance, _frameworks: Sequence[Framework]) -> list[str]:
    failures: list[str] = []
    with _noting_failure(failures, "arXiv"):
        sync_papers(instance, wanted_papers(instance))
    return failures


def _threads(instance: Instance, frameworks: Sequence[Framework]) -> list[str]:
    failures: list[str] = []
    for repository in (name for framework in frameworks for name in framework.repositories):
        with _noting_failure(failures, repository):
            sync_threads(instance, repository)
    return failures


def _fulltext(instance: Instance, _frameworks: Sequence[Framework]) -> list[str]:
    return sync_fulltext(instance)


# Code comes first: it says which further papers to look up.
_STEPS: dict[str, Step] = {
    "code": _code,
    "papers": _papers,
    "pulls": _pulls,
    "threads": _threads,
    "fulltext": _fulltext,
}
SOURCES = tuple(_STEPS)


def sync(instance: Instance, source: str | None = None, framework: str | None = None) -> list[str]:
    """Returns the failures. One source failing does not stop the others."""
    if source is not None and source not in _STEPS:
        raise InputError(f"There is no source {source!r}. Choose from {', '.join(SOURCES)}.")
    frameworks = tracked_frameworks(instance)
    if framework is not None:
        frameworks = [find_framework(frameworks, framework)]
    failures = []
    for name in [source] if source else SOURCES:
        failures += [f"{name}: {failure}" for failure in _STEPS[name](instance, frameworks)]
        # After each source, so that a long harvest does not hold back what is already known.
        analyze(instance, only_if_changed=True)
    return failures


@contextmanager
def _noting_failure(failures: list[str], subject: str) -> Iterator[None]:
    try:
        yield
    except SourceError as error:
        failures.append(f"{subject}: {error}")
