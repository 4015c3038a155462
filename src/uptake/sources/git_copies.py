"""Get an up-to-date copy of a repository: our own clone, or a directory read in place."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from uptake.domain.errors import SourceError
from uptake.sources.git import Git

BRANCHES_AND_TAGS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_CREDENTIALS = re.compile(r"(?<=://)[^/@\s]+@")


@dataclass(frozen=True)
class Copy:
    git: Git
    in_place: bool


def fresh_copy(
    url_template: str, clones: Path, repository: str, refspecs: tuple[str, ...] = BRANCHES_AND_TAGS
) -> Copy:
    owner, name = repository.split("/")
    url = url_template.replace("{owner}", owner).replace("{name}", name)
    if "://" not in url:
        return Copy(Git(_git_directory(Path(url).expanduser())), in_place=True)
    clones.mkdir(parents=True, exist_ok=True)
    git = Git(clones / f"{owner}+{name}.git")
    with FileLock(f"{git.directory}.lock"):
        try:
            _fetch(git, url, refspecs)
        except SourceError as error:
            raise SourceError(_CREDENTIALS.sub("", str(error))) from None
    return Copy(git, in_place=False)


def _git_directory(path: Path) -> Path:
    for candidate in (path / ".git", path):
        if (candidate / "HEAD").is_file():
            return candidate
    raise SourceError(f"{path} is not a git directory; check UPTAKE_GIT_URL")


def _fetch(git: Git, url: str, refspecs: tuple[str, ...]) -> None:
    # We hold the clone's lock, so git's own were left by a process that was killed.
    for stale in [*git.directory.glob("*.lock"), *git.directory.glob("refs/**/*.lock")]:
        stale.unlink()
    git.run("init", "--bare", "--quiet")
    online = replace(git, environment={"GIT_ALLOW_PROTOCOL": url.partition("://")[0]})
    listing = online.run("ls-remote", "--symref", "--", url, "HEAD")
    default_branch = re.match(r"ref: (refs/heads/\S+)\tHEAD", listing)
    if not default_branch:
        raise SourceError("the repository has no default branch")
    online.run("fetch", "--quiet", "--prune", "--no-tags", "--", url, *refspecs)
    git.run("symbolic-ref", "HEAD", default_branch[1])
