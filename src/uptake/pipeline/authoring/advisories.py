"""What the author of advisories needs: the commits to read, and a check of the file."""

import datetime as dt
from collections.abc import Iterator, Sequence

from uptake.advisories.diffs.selection import Scrutiny, is_compared
from uptake.advisories.faults import advisory_faults
from uptake.advisories.listing import change_lines
from uptake.advisories.titles import title_of
from uptake.catalog.advisories.format import SHORT_SHA
from uptake.catalog.advisories.loading import load_advisories
from uptake.catalog.loading import load_catalog
from uptake.pipeline.code.changed_code import changed_code
from uptake.pipeline.code.reading import stable_tags
from uptake.settings import Settings
from uptake.sources.git_copies import last_copy
from uptake.sources.git_objects import first_parents, head_commit, read_commits


class CandidateReading:
    """One framework's history, read from git alone."""

    def __init__(self, settings: Settings, name: str) -> None:
        self._catalog = load_catalog(settings.operator_catalog)
        self._framework = self._catalog.framework(name)
        self._read = load_advisories(self._framework, self._catalog)
        self._gits = {
            repository: last_copy(settings.git_url, settings.clones, repository).git
            for repository in self._framework.repositories
        }

    def listing(self, since: dt.date, limit: int) -> Iterator[str]:
        """The commits that the catalog has not read, oldest first.

        One that changes a file of the objective, but none of its statements, is only named.
        """
        for repository, git in self._gits.items():
            commits = read_commits(git, first_parents(git, head_commit(git)), 0)
            yield f"# {repository}, through {commits[-1][0].sha[:SHORT_SHA]}"
            commits = [pair for pair in commits if pair[0].date >= since]
            changed = dict(changed_code(git, {commit.sha: Scrutiny() for commit, _ in commits}))
            paths = {function.path for functions in changed.values() for function in functions}
            for commit, files in commits:
                if commit.sha in self._read:
                    continue
                heading = f"{commit.sha[:SHORT_SHA]} {commit.date} {title_of(commit)[:110]}"
                if commit.sha in changed:
                    yield f"## {heading}"
                    yield from change_lines(changed[commit.sha], limit)
                elif any(file.path in paths and is_compared(file.path) for file in files):
                    yield f"?? {heading}"

    def faults(self) -> Sequence[str]:
        gits = self._gits.values()
        shas = [sha for git in gits for sha in first_parents(git, head_commit(git))]
        tags = stable_tags(self._gits[self._framework.name], self._framework.release_tags)
        names = [tag.name for tag in tags]
        return list(advisory_faults(self._read, shas, names, self._catalog.methods))
