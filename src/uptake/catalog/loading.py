"""Load the shipped catalog, and an operator's file on top of it."""

import hashlib
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from uptake.catalog.entries import CatalogFile, CorrectionEntry, FrameworkEntry, MethodEntry
from uptake.catalog.failures import load_failures
from uptake.catalog.spellings import Spelling
from uptake.domain.errors import InputError
from uptake.domain.frameworks import Framework

MAX_FILE_BYTES = 1_000_000
_SHIPPED = Path(__file__).parent


@dataclass
class Catalog:
    methods: dict[str, MethodEntry] = field(default_factory=dict)
    frameworks: list[Framework] = field(default_factory=list)
    corrections: list[CorrectionEntry] = field(default_factory=list)
    not_methods: list[Spelling] = field(default_factory=list)
    digest: str = ""

    @property
    def arxiv_ids(self) -> set[str]:
        return {entry.arxiv_id for entry in self.methods.values() if entry.arxiv_id}


def load_catalog(operator_file: Path | None = None) -> Catalog:
    """Raises `InputError`, naming the file and the entry, for any mistake."""
    shipped = [_SHIPPED / f"{name}.toml" for name in ("frameworks", "not_methods", "corrections")]
    shipped += sorted((_SHIPPED / "methods").glob("*.toml"))
    catalog, digest = Catalog(), hashlib.sha256()
    written: dict[str, dict[str, Any]] = {"methods": {}, "frameworks": {}}
    frameworks: dict[str, FrameworkEntry] = {}
    failures = {failure.slug for failure in load_failures().failures}
    for path in [*shipped, operator_file] if operator_file else shipped:
        text = _read(path)
        digest.update(text.encode())
        parsed = _validate(path, text, written)
        catalog.methods |= parsed.methods
        frameworks |= parsed.frameworks
        catalog.corrections += parsed.corrections
        catalog.not_methods += parsed.not_methods
        for slug in parsed.methods:
            if problem := _broken_reference(slug, catalog.methods, failures):
                raise InputError(f"{path}: methods.{slug}: {problem}")
    catalog.frameworks = [describe_framework(name, entry) for name, entry in frameworks.items()]
    catalog.digest = digest.hexdigest()
    return catalog


def describe_framework(name: str, entry: FrameworkEntry | None = None) -> Framework:
    fields = (entry or FrameworkEntry()).model_dump()
    repository = name.partition("/")[2]
    fields["short_name"] = (fields["short_name"] or repository).lower()
    fields["title"] = fields["title"] or repository
    return Framework(name, **fields)


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: a catalog file may have at most {MAX_FILE_BYTES:,} bytes")
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text: {error}") from error


def _validate(path: Path, text: str, written: dict[str, dict[str, Any]]) -> CatalogFile:
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: is not valid TOML: {error}") from error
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
    try:
        return CatalogFile.model_validate(document)
    except ValidationError as error:
        lines = [f"{path}: {_place(each['loc'])}: {each['msg']}" for each in error.errors()]
        raise InputError("\n".join(lines).replace("Value error, ", "")) from None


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
        if isinstance(value, list) and name in earlier
    }
    return earlier | entry | grown


def _place(location: tuple[int | str, ...]) -> str:
    parts = (f" number {part + 1}" if isinstance(part, int) else f".{part}" for part in location)
    return "".join(parts).lstrip(".")


def _broken_reference(slug: str, methods: dict[str, MethodEntry], failures: set[str]) -> str | None:
    entry = methods[slug]
    whole = methods.get(entry.part_of or "")
    if entry.part_of and (whole is None or whole.part_of):
        return f"part_of names {entry.part_of!r}, which is no whole method"
    if unknown := sorted(set(entry.failures) - failures):
        return f"{unknown[0]!r} is not a failure; they are {', '.join(sorted(failures))}"
    if taken := [former for former in entry.former_slugs if former in methods]:
        return f"the former slug {taken[0]!r} is still a method"
    return None
