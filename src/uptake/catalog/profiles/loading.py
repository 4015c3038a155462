"""Load a framework's profile, and the record of the code that it was read from."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from uptake.catalog.files import by_framework, parse_catalog_file, read_catalog_file, validated
from uptake.catalog.profiles.fingerprints import ProfiledTree, parse_trees
from uptake.catalog.profiles.format import Profile
from uptake.domain.digests import digest_of
from uptake.domain.errors import InputError

SHIPPED = Path(__file__).with_name("frameworks")
EXECUTED = Path(__file__).with_name("executed.json")


@dataclass(frozen=True, eq=False)
class AnchoredProfile:
    """`trees` are the releases in order, then the default branch."""

    profile: Profile
    trees: list[ProfiledTree]
    digest: str = ""


def profile_files(operator_files: Iterable[Path] = ()) -> dict[str, Path]:
    """By framework, in lower case. An operator's replaces ours."""
    return _shipped_files() | by_framework(operator_files)


@cache
def _shipped_files() -> dict[str, Path]:
    return by_framework(sorted(SHIPPED.glob("*.toml")))


def profile_file_of(files: Mapping[str, Path], name: str, upstream: str | None) -> Path | None:
    """A fork that has none of its own takes its upstream's."""
    return files.get(name.casefold()) or files.get((upstream or "").casefold())


def profiles_digest(operator_files: Iterable[Path] = ()) -> str:
    return digest_of(_shipped_digest(), _digest(list(operator_files)))


@cache
def _shipped_digest() -> str:
    return _digest([*_shipped_files().values(), EXECUTED])


def _digest(files: list[Path]) -> str:
    paths = [*files, *map(record_beside, files)]
    return digest_of(*(read_catalog_file(path) for path in paths if path.exists()))


def load_executed() -> dict[str, dict[str, dict[str, str]]]:
    """By framework, release and slug, the digests of the blocks that a benchmark has run."""
    executed: dict[str, dict[str, dict[str, str]]] = json.loads(read_catalog_file(EXECUTED))
    return executed


def record_beside(path: Path) -> Path:
    return path.with_suffix(".read.json")


def parse_profile(path: Path) -> Profile:
    return validated(Profile, path, parse_catalog_file(path, read_catalog_file(path)))


def load_profile(path: Path) -> AnchoredProfile:
    advice = f"Read its anchors' code, and record that with `uptake profile record {path}`."
    if not record_beside(path).exists():
        raise InputError(f"{path}: {record_beside(path).name} is missing. {advice}")
    return _anchored(path, read_catalog_file(path), read_catalog_file(record_beside(path)), advice)


@lru_cache(32)
def _anchored(path: Path, text: str, record: str, advice: str) -> AnchoredProfile:
    profile = validated(Profile, path, parse_catalog_file(path, text))
    try:
        trees = parse_trees(record)
        recorded = trees[0].anchors
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{record_beside(path)}: it is damaged. {advice}") from None
    for name, anchor in profile.anchors.items():
        if anchor.identity not in recorded:
            raise InputError(f"{path}: anchors.{name} is new or changed. {advice}")
    bounds = {bound for part in profile.scoped for bound in (part.since, part.before) if bound}
    if strangers := bounds - {tree.name for tree in trees}:
        raise InputError(f"{path}: {min(strangers)} is not among the releases that were read")
    return AnchoredProfile(profile, trees, digest_of(text, record))
