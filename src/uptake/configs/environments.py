"""The packages that `pip freeze`, `pip list`, conda, a requirements file or a lock file names."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from uptake.domain.addresses import without_credentials
from uptake.domain.errors import InputError
from uptake.domain.local_copies import Installation

_IS_TOML = re.compile(
    r"^[ \t]*\[(?:\[packages?\]|project|dependency-groups|tool\.poetry[\w.-]*)\]", re.MULTILINE
)
_POETRY_VERSION = re.compile(r"(?:^|(?<=,))([~^]?)(\d[\w.+*]*)")
_IS_JSON = re.compile(r"\s*\[\s*\{")
_COLUMNS = re.compile(r"([A-Za-z][\w.-]*)(?:=|\s+)(\d[\w.+!-]*)(?:[=\s]+(\S.*))?")
_REPOSITORY = re.compile(r"/([\w.-]+?)(?:\.git)?/?(?:@([^#\s]+))?(?:#(\S*))?$")
_HOST = re.compile(r"^[\w+]+://[^/]*")
_EDITABLE = re.compile(r"(?:-e|--editable)[\s=]*")
# What `pip freeze` writes above an editable install that has no remote.
_EDITABLE_NOTE = re.compile(r"# Editable .*\(([\w.-]+)==(\S+)\)")
_TRAILER = re.compile(r"(?:^|\s)(?:#|--hash|\\$).*")
# An item of conda's YAML, with its quotes and its channel.
_ITEM = re.compile(r"""- +(["']?)(?:[\w-]+::)?(.*)\1""")
_EXTRAS = re.compile(r"\[[\w,. -]*\]$")
_PACKED = re.compile(r"/([A-Za-z][\w.-]*?)-(\d[^-/]*?)(?:-[^/]*\.whl|\.tar\.gz)")
_ARCHIVE = re.compile(r"/([\w.-]+)/archive/(?:refs/\w+/)?([^/]+)\.(?:zip|tar\.gz)")


def listed_packages(text: str) -> list[Installation]:
    """A line that names no package, such as `-r other.txt`, is passed over."""
    text = re.sub(r"\r\n?", "\n", text)
    if (is_json := _IS_JSON.match(text)) or _IS_TOML.search(text):
        try:
            document = {"packages": json.loads(text)} if is_json else tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"It is not valid {'JSON' if is_json else 'TOML'}: {error}") from None
        return list(filter(None, _in_document(document)))
    found = (_in_line(line.strip(), number) for number, line in enumerate(text.split("\n"), 1))
    return list(filter(None, found))


def _in_document(document: Mapping[str, Any]) -> Iterator[Installation | None]:
    match document:
        case {"package": list(packages)} | {"packages": list(packages)}:
            yield from map(_locked, packages)
            return
    project, uv = _table(document, "project"), _table(document, "tool", "uv", "sources")
    sources = {canonicalize_name(name): source for name, source in uv.items()}
    groups = _table(project, "optional-dependencies"), _table(document, "dependency-groups")
    for listed in (project.get("dependencies"), *groups[0].values(), *groups[1].values()):
        for line in listed if isinstance(listed, list) else ():
            if isinstance(line, str) and (required := _in_line(line, None)):
                given = sources.get(canonicalize_name(required.name))
                for source in given if isinstance(given, list) else [given]:
                    yield _from_source(required, source)
    poetry = _table(document, "tool", "poetry")
    tables = [
        _table(group, "dependencies") for group in (poetry, *_table(poetry, "group").values())
    ]
    for table in (*tables, _table(poetry, "dev-dependencies")):
        for name, given in table.items():
            for source in given if isinstance(given, list) else [given]:
                yield _from_poetry(name, source)


def _from_poetry(name: str, source: object) -> Installation | None:
    constraint = source.get("version", "*") if isinstance(source, dict) else source
    specifier = _POETRY_VERSION.sub(_as_specifier, str(constraint)[:200].replace(" ", ""))
    required = _in_line(name + specifier * (specifier != "*"), None)
    return required and _from_source(required, source)


def _as_specifier(found: re.Match[str]) -> str:
    """`^0.19.1` keeps its first number that is not 0, and `~1.2.3` its first two."""
    operator, version = found.groups()
    if not operator:
        return f"=={version}"
    parts = version.split(".")
    kept = next((n for n, part in enumerate(parts, 1) if part != "0"), len(parts))
    return f">={version},=={'.'.join(parts[: kept if operator == '^' else 2])}.*"


def _table(table: Any, *path: str) -> Mapping[str, Any]:
    for name in path:
        table = table.get(name) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}


def _from_source(required: Installation, source: object) -> Installation:
    """uv installs from the source, whatever releases the requirement allows."""
    match source:
        case {"git": _, **pins}:
            pinned = pins.get("rev") or pins.get("tag") or pins.get("branch")
            return Installation(required.name, commit=str(pinned or "HEAD"))
        case {"path": str(address)} | {"url": str(address)}:
            return _at_address(required.name, address, None) or required
        case {"workspace": True}:
            return Installation(required.name, folder="its workspace")
    return required


def _locked(package: object) -> Installation | None:
    match package:
        case {"name": str(name), **fields}:
            version = str(fields["version"]) if "version" in fields else None
            match fields.get("source") or fields.get("vcs"):
                case {"git": str(url)} if "#" in url:
                    return Installation(name, version, url.rpartition("#")[2])
                case {"resolved_reference": str(commit)} | {"commit-id": str(commit)}:
                    return Installation(name, version, commit)
                case {"editable": str(folder)} | {"directory": str(folder)}:
                    return Installation(name, version, folder=folder)
            edited = fields.get("editable_project_location")
            return Installation(name, version, folder=edited if isinstance(edited, str) else None)
    return None


def _in_line(line: str, number: int | None) -> Installation | None:
    if noted := _EDITABLE_NOTE.match(line):
        return Installation(noted[1], noted[2], folder="an editable install", line=number)
    line = _TRAILER.sub("", line).strip()
    line = item[2] if (item := _ITEM.fullmatch(line)) else line
    if editable := _EDITABLE.match(line):
        return _at_address(None, line[editable.end() :], number)
    if line.startswith(("git+", "https://", "http://", "file:", "./", "../", "/")):
        return _at_address(None, line, number)
    if columns := _COLUMNS.fullmatch(line):
        folder = columns[3] if "/" in (columns[3] or "") else None
        return Installation(columns[1], columns[2], folder=folder, line=number)
    with suppress(InvalidRequirement, RecursionError):
        required = Requirement(line)
        if required.url:
            return _at_address(required.name, required.url, number)
        pins = [part.version for part in required.specifier if part.operator in ("==", "===")]
        if pins and "*" not in pins[0]:
            return Installation(required.name, pins[0], line=number)
        return Installation(required.name, specifier=str(required.specifier), line=number)
    return None


def _at_address(name: str | None, address: str, number: int | None) -> Installation | None:
    address = _EXTRAS.sub("", address.partition("; ")[0].strip()[-2000:])
    path = "/" + _HOST.sub("", address)[-500:].replace("%2B", "+")
    if address.startswith("git+"):
        if not (found := _REPOSITORY.search(path)):
            return None
        egg = re.search(r"egg=([\w.-]+)", found[3] or "")
        package = Installation(egg[1] if egg else found[1], commit=found[2] or "HEAD")
    elif found := _ARCHIVE.search(path):
        package = Installation(found[1], commit=found[2])
    elif found := _PACKED.search(path):
        package = Installation(found[1], found[2])
    else:
        folder = without_credentials(address).removeprefix("file://")
        egg = re.search(r"egg=([\w.-]+)", path)
        package = Installation(
            egg[1] if egg else path.rstrip("/").rpartition("/")[2], folder=folder
        )
    return replace(package, name=name or package.name, line=number)
