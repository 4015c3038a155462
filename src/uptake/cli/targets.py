"""What a command is asked of. Only here can that be a folder, or be inferred from the machine.

Import this inside a command: it brings in SQLAlchemy.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from uptake.cli.output import warn
from uptake.cli.reading_files import read_text
from uptake.domain.errors import InputError
from uptake.domain.frameworks import own_address
from uptake.queries.errors import UnknownVersionError
from uptake.queries.framework.real_versions import commit_in, find_real_target
from uptake.queries.framework.targets import (
    FrameworkSummary,
    Target,
    find_framework,
    find_target,
    framework_called,
    frameworks,
    split_spec,
)
from uptake.queries.snapshot import Snapshot
from uptake.settings import Settings


def target_of(snapshot: Snapshot, spec: str) -> Target:
    """`F`, `F@VERSION`, `F==VERSION`, `PATH` or `F@PATH`. A name wins over a folder."""
    if _is_path(snapshot, spec):
        return _in_folder(snapshot, spec)
    name, version = split_spec(spec)
    framework = find_framework(snapshot, name)
    with suppress(UnknownVersionError):
        return find_target(snapshot, spec)
    if _is_path(snapshot, path := spec.partition("@")[2].strip() or version):
        return _in_folder(snapshot, path, framework)
    if commit := commit_in(version):
        from uptake.pipeline.code.on_the_spot import read_commit
        from uptake.queries.framework.local_copies import commit_target

        repositories = [framework.name, *framework.recipe_repositories]
        if copy := read_commit(Settings(), repositories, commit, own_address(framework.name)):
            return commit_target(snapshot, framework, copy)
    return find_real_target(snapshot, spec)


def inferred_target(
    snapshot: Snapshot, spec: str | None, entry_points: Sequence[str], env_file: str | None
) -> Target:
    """Fills in what `spec` leaves out, and says so. `entry_points` are those of the input.

    The active environment counts only without a `spec`: `--framework F` is F's default branch.
    """
    from uptake.queries.framework.inference import frameworks_starting

    if spec and (not env_file or _is_path(snapshot, spec) or split_spec(spec)[1]):
        if env_file:
            warn(f"{env_file} was not read, as --framework gives the version.")
        return target_of(snapshot, spec)
    if spec:
        among, reason = [find_framework(snapshot, split_spec(spec)[0])], ""
    else:
        started = {entry: frameworks_starting(snapshot, entry) for entry in entry_points}
        among = list({f.name: f for found in started.values() for f in found}.values())
        entries = ", ".join(entry for entry, found in started.items() if found)
        reason = f" The input starts {entries}." if among else ""
    target, source = _listed(snapshot, among, env_file) if env_file else _active(snapshot, among)
    warn(f"Inferred: {target.label}, {source}.{reason} --framework F@VERSION overrules this.")
    return target


def _listed(snapshot: Snapshot, among: list[FrameworkSummary], file: str) -> tuple[Target, str]:
    from uptake.queries.framework.inference import listed_in, specs_for

    candidates = among or list(frameworks(snapshot).values())
    package, *others = listed_in(snapshot, read_text(file), file, candidates)
    if others:
        listing = ", ".join(f"{p.name} {p.version or ''}".strip() for p in (package, *others))
        raise InputError(f"{file} lists {listing}. Choose one with --framework F@VERSION.")
    source = f"from {file}" + (f":{package.line}" if package.line else "")
    if not (package.version or package.commit):
        source += ", which pins no version: this is the highest that it allows"
    elif package.folder:
        source += f", which installs it from a folder ({package.folder}) that was not read"
    *exact, last = specs_for(snapshot, package, file)
    for spec in exact:
        try:
            return target_of(snapshot, spec), source
        except UnknownVersionError:
            source += f", whose commit {package.commit} our copy lacks"
    return target_of(snapshot, last), source


def _active(snapshot: Snapshot, among: list[FrameworkSummary]) -> tuple[Target, str]:
    from uptake.pipeline.code.on_the_spot import active_installation
    from uptake.queries.framework.inference import is_package_of

    # A trainer's environment often holds TRL too, so it cannot say which framework is meant.
    installed = {
        framework.name: package
        for framework in among
        if (package := active_installation(partial(is_package_of, snapshot, among=[framework])))
    }
    for fork in among:
        if fork.upstream in installed:
            installed.pop(fork.name, None)
    if len(installed) == 1:
        [(name, package)] = installed.items()
        target = _in_folder(snapshot, package.folder or "", frameworks(snapshot)[name])
        return target, "from the active environment"
    if len(among) == 1:
        return Target(among[0]), "on its default branch, as the active environment lacks it"
    names = ", ".join(framework.short_name for framework in among)
    cause = f"could be for {names}" if among else "starts no entry point of a tracked framework"
    raise InputError(f"The input {cause}. Say which with --framework F[@VERSION] or --env FILE.")


def _is_path(snapshot: Snapshot, spec: str) -> bool:
    if spec.startswith(("/", ".", "~")):
        return True
    with suppress(OSError, ValueError):
        is_name = framework_called(snapshot, spec) and not spec.endswith("/")
        return bool(spec) and not is_name and Path(spec).exists()
    return False


def _in_folder(snapshot: Snapshot, path: str, framework: FrameworkSummary | None = None) -> Target:
    from uptake.pipeline.code.on_the_spot import read_folder
    from uptake.queries.framework.inference import is_package_of
    from uptake.queries.framework.local_copies import folder_target

    among = [framework] if framework else list(frameworks(snapshot).values())
    copy = read_folder(path, partial(is_package_of, snapshot, among=among))
    return folder_target(snapshot, copy, framework)
