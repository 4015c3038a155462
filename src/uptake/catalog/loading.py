"""Load the shipped catalog, and an operator's file on top of it."""

import hashlib
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from uptake.catalog.advisories.format import HarmlessCommit, OperatorAdvisory
from uptake.catalog.entries import (
    CatalogFile,
    CorrectionEntry,
    FrameworkEntry,
    MethodEntry,
    SettledEntry,
)
from uptake.catalog.failures import load_failures
from uptake.catalog.files import parse_catalog_file, read_catalog_file, validated
from uptake.catalog.spellings import Spelling
from uptake.domain.digests import digest_of
from uptake.domain.errors import InputError
from uptake.domain.frameworks import Framework

_SHIPPED = Path(__file__).parent


@dataclass
class Catalog:
    methods: dict[str, MethodEntry] = field(default_factory=dict)
    frameworks: list[Framework] = field(default_factory=list)
    corrections: list[CorrectionEntry] = field(default_factory=list)
    not_methods: list[Spelling] = field(default_factory=list)
    # An operator's own profiles and advisories.
    profile_files: list[Path] = field(default_factory=list)
    digest: str = ""
    advisories: list[OperatorAdvisory] = field(default_factory=list)
    harmless: list[HarmlessCommit] = field(default_factory=list)
    settled: list[SettledEntry] = field(default_factory=list)

    def framework(self, name: str) -> Framework:
        """One that has no entry is described by its name alone."""
        listed = (framework for framework in self.frameworks if framework.is_called(name))
        return next(listed, None) or describe_framework(name)

    @property
    def objectives_digest(self) -> str:
        """Of all that the profiles' blocks depend on."""
        described = (
            (
                slug,
                entry.name,
                entry.computes,
                entry.requires,
                entry.objective,
                entry.uses,
                entry.is_recipe,
            )
            for slug, entry in sorted(self.methods.items())
            if entry.computes or entry.often_unnamed
        )
        return digest_of(*described)

    @property
    def arxiv_ids(self) -> set[str]:
        cited = {entry.arxiv_id for entry in self.methods.values() if entry.arxiv_id}
        return cited | {entry.arxiv_id for entry in self.settled if entry.arxiv_id}


def load_catalog(operator_file: Path | None = None) -> Catalog:
    """Raises `InputError`, naming the file and the entry, for any mistake."""
    shipped = [_SHIPPED / f"{name}.toml" for name in ("frameworks", "not_methods", "corrections")]
    shipped += sorted((_SHIPPED / "methods").glob("*.toml"))
    paths = [*shipped, operator_file] if operator_file else shipped
    catalog = _combine(tuple((path, read_catalog_file(path)) for path in paths))
    return Catalog(**{name: copy(value) for name, value in vars(catalog).items()})


# A sync loads the catalog several times, and parsing it takes longer than a small analysis.
@lru_cache(4)
def _combine(files: tuple[tuple[Path, str], ...]) -> Catalog:
    catalog, digest = Catalog(), hashlib.sha256()
    written: dict[str, dict[str, Any]] = {"methods": {}, "frameworks": {}}
    frameworks: dict[str, FrameworkEntry] = {}
    failures = {failure.slug for failure in load_failures().failures}
    for path, text in files:
        digest.update(text.encode())
        parsed = _validate(path, text, written)
        catalog.methods |= parsed.methods
        frameworks |= parsed.frameworks
        catalog.corrections += parsed.corrections
        catalog.not_methods += parsed.not_methods
        catalog.profile_files += (path.parent / name for name in parsed.profiles)
        catalog.advisories += parsed.advisories
        catalog.harmless += parsed.harmless
        catalog.settled += parsed.settled
        _refuse_unclear(path, parsed.settled, catalog.methods)
        for slug in parsed.methods:
            if problem := _broken_reference(slug, catalog.methods, failures):
                raise InputError(f"{path}: methods.{slug}: {problem}")
        if parsed.frameworks:
            catalog.frameworks = [describe_framework(*named) for named in frameworks.items()]
            _refuse_shared_names(path, catalog.frameworks)
    catalog.digest = digest.hexdigest()
    return catalog


def describe_framework(name: str, entry: FrameworkEntry | None = None) -> Framework:
    fields = (entry or FrameworkEntry()).model_dump()
    repository = name.partition("/")[2]
    fields["short_name"] = (fields["short_name"] or repository).lower()
    fields["title"] = fields["title"] or repository
    return Framework(name, **fields)


def _validate(path: Path, text: str, written: dict[str, dict[str, Any]]) -> CatalogFile:
    document = parse_catalog_file(path, text)
    _respell_frameworks(path, document.get("frameworks"), written["frameworks"])
    for section, earlier in written.items():
        entries = document.get(section)
        if not isinstance(entries, dict):
            continue
        for name, entry in entries.items():
            if isinstance(entry, dict):
                entries[name] = _extended(path, f"{section}.{name}", earlier.get(name, {}), entry)
                earlier[name] = entries[name]
    corrections = document.get("corrections")
    for correction in corrections if isinstance(corrections, list) else ():
        if isinstance(correction, dict):
            # Some mistakes show only against the findings, and their message names the file too.
            correction["file"] = str(path)
    return validated(CatalogFile, path, document)


def _respell_frameworks(path: Path, entries: Any, earlier: Iterable[str]) -> None:
    """GitHub ignores letter case, so an entry extends the one that is spelled otherwise."""
    if not isinstance(entries, dict):
        return
    spellings = {name.casefold(): name for name in earlier}
    for name in list(entries):
        first = spellings.setdefault(name.casefold(), name)
        if first != name:
            if first in entries:
                raise InputError(f"{path}: frameworks.{name}: {first} has an entry already")
            entries[first] = entries.pop(name)


def _extended(
    path: Path, place: str, earlier: dict[str, Any], entry: dict[str, Any]
) -> dict[str, Any]:
    """Lists grow and other fields are replaced, except the source."""
    for source in ("arxiv_id", "url"):
        if earlier and source in entry and entry[source] != earlier.get(source):
            raise InputError(f"{path}: {place}: this slug has another source; choose a new slug")
    grown = {
        name: [*earlier[name], *value]
        for name, value in entry.items()
        if isinstance(value, list) and isinstance(earlier.get(name), list)
    }
    return earlier | entry | grown


def _refuse_shared_names(path: Path, frameworks: list[Framework]) -> None:
    owners: dict[str, str] = {}
    for framework in frameworks:
        advice = {
            framework.name: "extend that entry",
            framework.short_name: "choose another short_name",
        }
        for name in advice:
            if owner := owners.get(name.casefold()):
                problem = f"{name} is a name of {owner}; {advice[name]}"
                raise InputError(f"{path}: frameworks.{framework.name}: {problem}")
        owners |= dict.fromkeys(framework.folded_names, framework.name)


def _refuse_unclear(
    path: Path, entries: Iterable[SettledEntry], methods: dict[str, MethodEntry]
) -> None:
    first: dict[tuple[str, str], SettledEntry] = {}
    for entry in entries:
        place = f"{path}: settled: {entry.option} of {entry.framework}"
        if entry.method and entry.method not in methods:
            raise InputError(f"{place}: the catalog has no method {entry.method}; give arxiv_id")
        other = first.setdefault((entry.framework.casefold(), entry.option), entry)
        is_same_place = other.path == entry.path or None in (other.path, entry.path)
        if is_same_place and (other.method, other.arxiv_id) != (entry.method, entry.arxiv_id):
            raise InputError(f"{place}: it is settled in two ways; keep one")


def _broken_reference(slug: str, methods: dict[str, MethodEntry], failures: set[str]) -> str | None:
    entry = methods[slug]
    whole = methods.get(entry.part_of or "")
    if entry.part_of and (whole is None or whole.part_of):
        return f"part_of names {entry.part_of!r}, which is no whole method"
    if unknown := sorted(set(entry.failures) - failures):
        return f"{unknown[0]!r} is not a failure; they are {', '.join(sorted(failures))}"
    if unknown := sorted(set(entry.uses) - methods.keys()):
        return f"uses names {unknown[0]!r}, which is no method"
    if taken := [former for former in entry.former_slugs if former in methods]:
        return f"the former slug {taken[0]!r} is still a method"
    return None
