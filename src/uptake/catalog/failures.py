"""Load and check the catalog of training failures."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import product

from uptake.domain.errors import InputError
from uptake.domain.failures import Failure, FailureCatalog

_OUTER_BAR = re.compile(r"\|(?![^(]*\))")


@cache
def load_failures() -> FailureCatalog:
    """The shipped catalog."""
    return parse_failures(files("uptake.catalog").joinpath("failures.toml").read_text("utf-8"))


def parse_failures(text: str) -> FailureCatalog:
    tables = tomllib.loads(text)
    quantities, movements = (
        {key: _phrases(patterns) for key, patterns in tables[name].items()}
        for name in ("quantities", "movements")
    )
    failures = []
    for slug, entry in tables["failures"].items():
        signs = tuple(
            (quantity, movement)
            for quantity, listed in entry.get("signs", {}).items()
            for movement in listed
        )
        together = tuple(entry.get("together", {}).items())
        for quantity, movement in signs + together:
            if quantity not in quantities or movement not in movements:
                raise InputError(f"Failure {slug}: unknown sign `{quantity} {movement}`.")
        failures.append(
            Failure(
                slug=slug,
                title=entry["title"],
                summary=entry["summary"],
                symptoms=tuple(entry["symptoms"]),
                terms=_phrases(entry["terms"]),
                complaints=_phrases(entry.get("complaints", ())),
                signs=signs,
                together=together,
            )
        )
    return FailureCatalog(tuple(failures), quantities, movements)


def _phrases(patterns: Iterable[str]) -> tuple[str, ...]:
    """`entropy (collapse|decay)|cold policy` stands for three phrases."""
    phrases = []
    for pattern in patterns:
        for alternative in _OUTER_BAR.split(pattern):
            choices = [part.split("|") for part in re.split("[()]", alternative)]
            phrases += [" ".join("".join(words).split()) for words in product(*choices)]
    return tuple(phrases)
