"""Get an up-to-date copy of a repository: our own clone, or a directory read in place."""

import datetime as dt
import re
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from uptake.domain import clock
from uptake.domain.errors import SourceError
from uptake.sources.git import Git
from uptake.sources.git_objects import read_commits

BRANCHES_AND_TAGS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
FIRST_ANSWER_SECONDS = 60
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]+@")
# GitHub asks for a password where a repository is private or gone.
_NOT_THERE = re.compile(r"could not read Username|repository .* not found|does not appear to be a")
_LEFT_BY_A_KILL = ("*.lock", "packed-refs.new", "gc.pid", "refs/**/*.lock", "objects/**/*.lock")
_LEFT_BY_A_KILL_IN_PACKS = ("tmp_*", ".tmp-*", "*.keep")


@dataclass(frozen=True)
class Copy:
    git: Git
    in_place: bool

    def as_of(self, head: str) -> dt.date:
        """Nobody fetched a directory that is read in place, so it is as old as its `head`."""
        today = clock.today()
        return min(today, read_commits(self.git, [head], 0)[0][0].date) if self.in_place else today


def last_copy(url_template: str, clones: Path, repository: str) -> Copy:
    """As the last fetch left it."""
    url = _url(url_template, repository)
    if "://" not in url:
        return Copy(Git(_git_directory(Path(url).expanduser())), in_place=True)
    return Copy(Git(clones / f"{repository.replace('/', '+')}.git"), in_place=False)


def fresh_copy(
    url_template: str, clones: Path, repository: str, refspecs: tuple[str, ...] = BRANCHES_AND_TAGS
) -> Copy:
    copy = last_copy(url_template, clones, repository)
    if copy.in_place:
        return copy
    clones.mkdir(parents=True, exist_ok=True)
    git, url = copy.git, _url(url_template, repository)
    with FileLock(f"{git.directory}.lock"):
        try:
            _fetch(replace(git, ends_with_us=True), url, refspecs)
        except SourceError as error:
            gone = "it is gone or private: " if _NOT_THERE.search(str(error)) else ""
            raise SourceError(gone + _CREDENTIALS.sub("", str(error))) from None
    return copy


def _url(template: str, repository: str) -> str:
    owner, name = repository.split("/")
    return template.replace("{owner}", owner).replace("{name}", name)


def _git_directory(path: Path) -> Path:
    for candidate in (path / ".git", path):
        if (candidate / "HEAD").is_file():
            return candidate
    raise SourceError(f"{path} is not a git directory; check UPTAKE_GIT_URL")


def _fetch(git: Git, url: str, refspecs: tuple[str, ...]) -> None:
    _tidy(git.directory)
    git.run("init", "--bare", "--quiet", "--template=")
    online = replace(git, environment={"GIT_ALLOW_PROTOCOL": url.partition("://")[0]})
    asking = replace(online, timeout=FIRST_ANSWER_SECONDS)
    listing = asking.run("ls-remote", "--symref", "--", url, "HEAD")
    default_branch = re.match(r"ref: (refs/heads/[^\t\n\0]+)\tHEAD", listing)
    if not default_branch:
        raise SourceError("the repository has no default branch")
    online.run("fetch", "--quiet", "--prune", "--no-tags", "--", url, *refspecs)
    git.run("symbolic-ref", "--", "HEAD", default_branch[1])
    # Every fetch adds a pack or loose objects, and each makes reading slower.
    git.run("gc", "--auto", "--quiet")


def _tidy(directory: Path) -> None:
    """We hold the clone's lock, so git's own, and any half of a download, are a killed run's."""
    in_packs = (f"objects/pack/{pattern}" for pattern in _LEFT_BY_A_KILL_IN_PACKS)
    for pattern in (*_LEFT_BY_A_KILL, *in_packs):
        for path in directory.glob(pattern):
            path.unlink(missing_ok=True)
