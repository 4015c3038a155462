"""Get an up-to-date copy of a repository: our own clone, or a directory read in place."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock

from uptake.domain import clock
from uptake.domain.addresses import is_path
from uptake.domain.errors import SourceError
from uptake.domain.versions import stable_version
from uptake.sources.git import Git
from uptake.sources.git_objects import EMPTY, read_commits

FIRST_ANSWER_SECONDS = 60
_TAGS = "+refs/tags/*:refs/tags/*"
_TAG = re.compile(r"\trefs/tags/([^\s^]+)$", re.MULTILINE)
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
    url = filled_in(url_template, repository)
    if is_path(url) and not _is_bundle(path := Path(url).expanduser()):
        return Copy(Git(_git_directory(path)), in_place=True)
    return Copy(Git(clones / f"{repository.replace('/', '+')}.git"), in_place=False)


def fresh_copy(
    url: str, clones: Path, repository: str, more_refs: Sequence[str] = (), *, as_user: bool = False
) -> Copy:
    """Fetches the default branch, the tags that may be releases, and `more_refs`."""
    copy = last_copy(url, clones, repository)
    if copy.in_place:
        return copy
    clones.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{copy.git.directory}.lock"):
        try:
            _fetch(replace(copy.git, ends_with_us=True), url, more_refs, as_user)
        except SourceError as error:
            gone = "it is gone or private: " if _NOT_THERE.search(str(error)) else ""
            raise SourceError(gone + _CREDENTIALS.sub("", str(error))) from None
    return copy


def filled_in(url_template: str, repository: str) -> str:
    owner, name = repository.split("/")
    return url_template.replace("{owner}", owner).replace("{name}", name)


def _git_directory(path: Path) -> Path:
    """In a worktree or a submodule `.git` is a file, which git follows."""
    for candidate in (path / ".git", path):
        if (candidate / "HEAD").is_file() or (candidate.name == ".git" and candidate.is_file()):
            return candidate
    raise SourceError(
        f"{path} is not a git directory; check its --url, or else check UPTAKE_GIT_URL"
    )


def _is_bundle(path: Path) -> bool:
    return path.is_file() and path.name != ".git"


def _fetch(git: Git, url: str, more_refs: Sequence[str], as_user: bool) -> None:
    _tidy(git.directory)
    git.run("init", "--bare", "--quiet", "--template=")
    protocol = url.partition("://")[0] if "://" in url else "file" if is_path(url) else "ssh"
    allowed = {} if as_user else {"GIT_ALLOW_PROTOCOL": protocol}
    online = replace(git, environment=allowed, as_user=as_user)
    asking = replace(online, timeout=FIRST_ANSWER_SECONDS)
    listing = asking.run("ls-remote", "--symref", "--", url, "HEAD", "refs/tags/*")
    if not re.search(r"^\w+\tHEAD$", listing, re.MULTILINE):
        raise SourceError(EMPTY)
    # A bundle, or a detached HEAD, names no branch.
    named = re.match(r"ref: (refs/heads/[^\t\n\0]+)\tHEAD", listing)
    head, branch = (named[1], named[1]) if named else ("HEAD", "refs/heads/default")
    unread = (f"^refs/tags/{tag}" for tag in _TAG.findall(listing) if not stable_version(tag))
    refspecs = "\n".join((f"+{head}:{branch}", _TAGS, *more_refs, *unread))
    # A branch that is left over could be in the way of the new one's name.
    others = set(git.run("for-each-ref", "--format=%(refname)", "refs/heads").split()) - {branch}
    git.run("update-ref", "--stdin", stdin="".join(f"delete {ref}\n" for ref in others).encode())
    online.run(
        "fetch", "--quiet", "--prune", "--no-tags", "--stdin", "--", url, stdin=refspecs.encode()
    )
    git.run("symbolic-ref", "--", "HEAD", branch)
    # Every fetch adds a pack or loose objects, and each makes reading slower.
    git.run("gc", "--auto", "--quiet")


def _tidy(directory: Path) -> None:
    """We hold the clone's lock, so git's own, and any half of a download, are a killed run's."""
    in_packs = (f"objects/pack/{pattern}" for pattern in _LEFT_BY_A_KILL_IN_PACKS)
    for pattern in (*_LEFT_BY_A_KILL, *in_packs):
        for path in directory.glob(pattern):
            path.unlink(missing_ok=True)
