"""Small real git repositories."""

import datetime as dt
import os
import subprocess
from pathlib import Path

_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_AUTHOR = "Test Author"


class Repository:
    """A work tree on the branch `main`.

    A `date` is a date, a datetime or either in ISO form. Without one, it is a day after the last.
    """

    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True)
        self._time = dt.datetime(2024, 12, 31, 12, tzinfo=dt.UTC)
        self.git("init", "--quiet", "--initial-branch=main")

    @classmethod
    def served_to(cls, instance, name):
        """At the place where `instance` looks for the repository `owner/name`."""
        owner, repository = name.split("/")
        return cls(instance.settings.git_url.format(owner=owner, name=repository))

    def commit(self, files, message="Change", date=None, author=_AUTHOR):
        """`files` gives each path its text or bytes, or None to delete it. Returns the sha."""
        for name, content in files.items():
            file = self.path / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode() if isinstance(content, str) else content)
        if files:
            self.git("add", "--force", "--", *files)
        self._advance(date)
        self.git("commit", "--quiet", "--allow-empty", "--message", message, author=author)
        return self.head

    def tag(self, name, at="HEAD", date=None):
        """With a `date` the tag is annotated. An existing tag is moved."""
        if date is not None:
            self._advance(date)
        self.git("tag", "--force", *(("--message", name) if date else ()), name, at)

    def branch(self, name, at="HEAD"):
        """Starts the branch at `at`, or moves it there, and switches to it."""
        self.git("switch", "--quiet", "--force-create", name, at)

    def switch(self, name):
        self.git("switch", "--quiet", name)

    def cherry_pick(self, commit, date=None):
        self._advance(date)
        self.git("cherry-pick", commit)
        return self.head

    def merge(self, branch, message="Merge", date=None):
        self._advance(date)
        self.git("merge", "--quiet", "--no-ff", "--message", message, branch)
        return self.head

    def pin(self, path, commit):
        """Has the next commit record a submodule at `path`."""
        self.git("update-index", "--add", "--cacheinfo", f"160000,{commit},{path}")

    def set_ref(self, ref, commit):
        """`ref` is whole, such as refs/pull/7/head. None deletes it."""
        self.git("update-ref", *(("-d", ref) if commit is None else (ref, commit)))

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    def git(self, *arguments, author=_AUTHOR):
        identity = {"NAME": author, "EMAIL": "author@example.org", "DATE": self._time.isoformat()}
        people = {
            f"GIT_{role}_{field}": value
            for role in ("AUTHOR", "COMMITTER")
            for field, value in identity.items()
        }
        done = subprocess.run(
            ["git", "--literal-pathspecs", *arguments],
            cwd=self.path,
            env={"PATH": os.environ["PATH"], **_ENVIRONMENT, **people},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def _advance(self, date):
        if date is None:
            self._time += dt.timedelta(days=1)
        else:
            text = str(date)
            time = dt.datetime.fromisoformat(text if ":" in text else f"{text}T12:00")
            self._time = time if time.tzinfo else time.replace(tzinfo=dt.UTC)
