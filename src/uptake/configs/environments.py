"""The packages that `pip freeze`, `pip list`, conda, a requirements file or a lock file names."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress

from packaging.requirements import InvalidRequirement, Requirement

from uptake.domain.errors import InputError
from uptake.domain.local_copies import Installation

_IS_TOML = re.compile(r"^\s*\[(?:\[packages?\]|project)\]", re.MULTILINE)
_COLUMNS = re.compile(r"([A-Za-z][\w.-]*)(?:=|\s+)(\d[\w.+!-]*)(?:[=\s]+(\S.*))?")
_REPOSITORY = re.compile(r"/([\w.-]+?)(?:\.git)?/?(?:@([^#\s]+))?(?:#(\S*))?$")
_HOST = re.compile(r"^[\w+]+://[^/]*")
_EDITABLE = re.compile(r"(?:-e|--editable)[\s=]*")
# What `pip freeze` writes above an editable install that has no remote.
_EDITABLE_NOTE = re.compile(r"# Editable .*\(([\w.-]+)==(\S+)\)")
_TRAILER = re.compile(r"(?:^|\s)(?:#|--hash|\\$).*")


def listed_packages(text: str) -> list[Installation]:
    """A line that names no package, such as `-r other.txt`, is passed over."""
    if _IS_TOML.search(text):
        try:
            return list(_in_toml(tomllib.loads(text)))
        except (ValueError, RecursionError) as error:
            raise InputError(f"It is not valid TOML: {error}") from None
    found = (_in_line(line.strip(), number) for number, line in enumerate(text.splitlines(), 1))
    return list(filter(None, found))


def _in_toml(document: Mapping[str, object]) -> Iterator[Installation]:
    match document:
        case {"package": list(packages)} | {"packages": list(packages)}:
            yield from filter(None, map(_locked, packages))
        case {"project": {"dependencies": list(required)}}:
            yield from filter(None, (_in_line(str(line), None) for line in required))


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
            return Installation(name, version)
    return None


def _in_line(line: str, number: int | None) -> Installation | None:
    if noted := _EDITABLE_NOTE.match(line):
        return Installation(noted[1], noted[2], folder="an editable install", line=number)
    line = _TRAILER.sub("", line).removeprefix("- ").strip()
    if editable := _EDITABLE.match(line):
        return _at_address(None, line[editable.end() :], number)
    if line.startswith("git+"):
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
    if not (found := _REPOSITORY.search("/" + _HOST.sub("", address)[-500:])):
        return None
    egg = re.search(r"egg=([\w.-]+)", found[3] or "")
    name = name or (egg[1] if egg else found[1])
    if address.startswith("git+"):
        return Installation(name, commit=found[2] or "HEAD", line=number)
    if wheel := re.search(r"-(\d[^-/]*?)(?:-[^/]*\.whl|\.tar\.gz)", address[-500:]):
        return Installation(name, wheel[1].replace("%2B", "+"), line=number)
    return Installation(name, folder=address.removeprefix("file://"), line=number)
