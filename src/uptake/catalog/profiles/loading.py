"""Load a framework's profile, and the record of the code that it was read from."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from uptake.catalog.files import parse_catalog_file, read_catalog_file, validated
from uptake.catalog.profiles.fingerprints import ProfiledTree, parse_trees
from uptake.catalog.profiles.format import Profile
from uptake.domain.digests import digest_of
from uptake.domain.errors import InputError

SHIPPED = Path(__file__).with_name("frameworks")
EXECUTED = Path(__file__).with_name("executed.json")
_FRAMEWORK = re.compile(r"""^framework\s*=\s*["']([^"']+)["']""", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class AnchoredProfile:
    """`trees` are the releases in order, then the default branch."""

    profile: Profile
    trees: list[ProfiledTree]
    digest: str = ""


def profile_files(operator_files: Iterable[Path] = ()) -> dict[str, Path]:
    """By framework, in lower case. An operator's replaces ours. None is parsed: that is slow."""
    files = {}
    for path in (*sorted(SHIPPED.glob("*.toml")), *operator_files):
        if not (named := _FRAMEWORK.search(read_catalog_file(path))):
            raise InputError(f'{path}: a profile needs a line framework = "OWNER/NAME"')
        files[named[1].casefold()] = path
    return files


def profile_file_of(files: Mapping[str, Path], name: str, upstream: str | None) -> Path | None:
    """A fork that has none of its own takes its upstream's."""
    return files.get(name.casefold()) or files.get((upstream or "").casefold())


def profiles_digest(operator_files: Iterable[Path] = ()) -> str:
    paths = [*profile_files(operator_files).values()]
    paths += [EXECUTED, *map(record_beside, paths)]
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
