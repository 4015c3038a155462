"""The framework that a config is for, and the version that an environment has of it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from packaging.specifiers import SpecifierSet

from uptake.configs.environments import listed_packages
from uptake.configs.records import ProgramKind, Reading
from uptake.domain.errors import InputError
from uptake.domain.local_copies import Installation
from uptake.queries.framework.real_versions import commit_in
from uptake.queries.framework.targets import (
    FrameworkSummary,
    framework_called,
    frameworks,
    releases,
    releases_named,
)
from uptake.queries.option.schemas import schema_names
from uptake.queries.snapshot import Snapshot

# Low, as many of a real script's keys are a dependency's.
_SHARE_OF_KEYS = 0.25
# Folders that hold entry points, and are no framework's package.
_COMMON = {"examples", "recipe", "recipes", "scripts", "tools", "train", "training"}


def telling_entry_points(snapshot: Snapshot, reading: Reading) -> tuple[str, ...]:
    """What the input starts, with a class under the module that it is imported from.

    Anyone's script may be called `train.py`, so its keys must bear such a name out.
    """
    typed = {setting.key for setting in reading.settings if re.search(r"\w[-_.]\w", setting.key)}

    def is_telling(name: str) -> bool:
        for framework in frameworks_starting(snapshot, name):
            names = schema_names(snapshot).get(framework.name)
            if names and name.endswith(".py") and name.rpartition("/")[2] in names.entry_points:
                return len(typed & names.keys.keys()) > _SHARE_OF_KEYS * len(typed)
        return True

    started = (program for program in reading.programs if program.kind is not ProgramKind.FUNCTION)
    names = (".".join(filter(None, (program.module, program.name))) for program in started)
    return tuple(filter(is_telling, dict.fromkeys(names)))


def frameworks_starting(snapshot: Snapshot, entry_point: str) -> list[FrameworkSummary]:
    """Those that have it in any release: by its name or path, or else by its package."""
    tracked = frameworks(snapshot)
    path = entry_point if entry_point.endswith(".py") else f"{entry_point.replace('.', '/')}.py"
    strengths = {}
    for name, names in schema_names(snapshot).items():
        paths = set(names.entry_points.values())
        packages = {known.removeprefix("src/").partition("/")[0] for known in paths}
        matches = [known for known in paths if f"/{path}".endswith(f"/{known}")]
        if entry_point in names.entry_points and not entry_point.endswith(".py"):
            strengths[name] = len(path)
        elif matches:
            strengths[name] = max(map(len, matches))
        elif "/" not in entry_point and entry_point.partition(".")[0] in packages - _COMMON:
            strengths[name] = 0
    strengths = {name: strength for name, strength in strengths.items() if name in tracked}
    if not strengths and (called := framework_called(snapshot, path.partition("/")[0])):
        return [called]
    return [tracked[name] for name in strengths if strengths[name] == max(strengths.values())]


def is_package_of(snapshot: Snapshot, package: str, among: Sequence[FrameworkSummary]) -> bool:
    """A fork's package keeps its upstream's name."""
    called = framework_called(snapshot, package)
    return any(
        called and called.name in (framework.name, framework.upstream) for framework in among
    )


def listed_in(
    snapshot: Snapshot, text: str, file: str, among: Sequence[FrameworkSummary]
) -> list[Installation]:
    """What the environment file lists of these frameworks, a pin before a mere requirement."""
    try:
        packages = listed_packages(text)
    except InputError as error:
        raise InputError(f"{file} cannot be read. {error}") from None
    found = [package for package in packages if is_package_of(snapshot, package.name, among)]
    if not found:
        names = " or ".join(framework.short_name for framework in among)
        raise InputError(f"{file} lists {len(packages):,} packages, and not {names}.")
    pinned = [package for package in found if package.version or package.commit]
    distinct = {(p.name, p.version, p.commit): p for p in pinned or found}
    return [_under_its_forks_name(snapshot, package, among) for package in distinct.values()]


def _under_its_forks_name(
    snapshot: Snapshot, package: Installation, among: Sequence[FrameworkSummary]
) -> Installation:
    """Where only the fork is asked for, or only the fork has that release."""
    called = framework_called(snapshot, package.name)

    def has_release(framework: FrameworkSummary) -> bool:
        known = releases(snapshot, framework.name)
        return any(
            package.version == release.version or package.commit == release.tag for release in known
        )

    for fork in among:
        if not called or fork.upstream != called.name:
            continue
        if called not in among or (has_release(fork) and not has_release(called)):
            return replace(package, name=fork.short_name)
    return package


def specs_for(snapshot: Snapshot, package: Installation, file: str) -> list[str]:
    """What to ask for, the most exact first."""
    where = f"{file}:{package.line}" if package.line else file
    if package.commit and not commit_in(package.commit) and not package.version:
        is_branch = package.commit in ("HEAD", "main", "master")
        return [package.name if is_branch else f"{package.name}@{package.commit}"]
    if versions := list(filter(None, (package.commit, package.version))):
        return [f"{package.name}@{version}" for version in versions]
    if package.folder:
        raise InputError(
            f"{where} installs {package.name} from {package.folder}, with no version. "
            "Pass that folder as --framework."
        )
    framework = framework_called(snapshot, package.name)
    known = releases_named(snapshot, framework, package.name) if framework else []
    allowed = [release for release in known if release.version in SpecifierSet(package.specifier)]
    if package.specifier and not allowed:
        raise InputError(f"{where}: no release of ours meets {package.name}{package.specifier}.")
    return [f"{package.name}@{allowed[-1].tag}" if allowed else package.name]
