"""Place a commit among a repository's releases, as an advisory."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from uptake.advisories.shipping import Shipping
from uptake.advisories.titles import title_of
from uptake.catalog.advisories.format import SHORT_SHA
from uptake.domain.advisories import Advisory, AdvisoryKind
from uptake.domain.code import GitCommit, ReleaseTag, RepositoryFacts
from uptake.domain.patches import Edit, PatchFacts
from uptake.options.paths import tier_of

_REVERTED_COMMIT = re.compile(r"This reverts commit ([0-9a-f]{40,64})")
_REVERTED_PULL = re.compile(r"Reverts [\w./-]*#(\d{1,9})\b")
_REVERTED_TITLE = re.compile(r'Revert "(.+)"')
_NUMBER = re.compile(r"\s*\(#\d+\)")


class RepositoryHistory:
    def __init__(
        self,
        framework: str,
        code: RepositoryFacts,
        patches: PatchFacts,
        releases: Sequence[ReleaseTag],
    ) -> None:
        self._framework, self.code = framework, code
        self._shipping = Shipping(releases, patches.shipments)
        self._by_id = {commit.sha[:SHORT_SHA]: commit for commit in code.commits}
        self.edits = {patch.position: patch.edits for patch in patches.patches}
        # None if its patches were never read, or on a branch that has since been rewritten.
        self.examined_through = self.commit(patches.head)

    def commit(self, sha: str | None) -> GitCommit | None:
        return self._by_id.get((sha or "")[:SHORT_SHA])

    def is_undone(self, commit: GitCommit) -> bool:
        """It was reverted before any release."""
        if not (revert := self._reverts.get(commit.sha)):
            return False
        return set(self._shipping.having(commit)) <= set(self._shipping.having(revert))

    def advisory(
        self,
        commit: GitCommit,
        kind: AdvisoryKind,
        edits: Sequence[Edit],
        introduced: GitCommit | None = None,
    ) -> Advisory:
        having = self._shipping.having(commit, edits)
        lacking = [tag for tag in self._shipping.tags if tag not in having]
        central = min(edits, key=lambda edit: tier_of(edit.path).rank, default=None)
        advisory = Advisory(
            framework=self._framework,
            repository=self.code.name,
            commit=commit.sha,
            date=commit.date,
            kind=kind,
            title=title_of(commit),
            pull_request=commit.pull_request,
            path=central.path if central else "",
            first_release=next(iter(having), None),
            affected=tuple(having if kind is AdvisoryKind.REGRESSION else lacking),
        )
        if kind is not AdvisoryKind.FIX:
            return advisory
        if cause := introduced or self._reverted.get(commit.sha):
            flawed = self._shipping.having(cause)
        elif any(edit.before for edit in edits):
            flawed = self._shipping.flawed(edits)
        else:
            return replace(advisory, start_is_known=False)
        return replace(advisory, affected=tuple(tag for tag in lacking if tag in flawed))

    @cached_property
    def _reverted(self) -> dict[str, GitCommit]:
        """By the commit that reverts it."""
        found: dict[str, GitCommit] = {}
        earlier: dict[str, GitCommit] = {}
        for commit in self.code.commits:
            title = _NUMBER.sub("", title_of(commit))
            if "revert" in title.lower():
                named = (
                    *(sha[:SHORT_SHA] for sha in _REVERTED_COMMIT.findall(commit.message)),
                    *(f"#{number}" for number in _REVERTED_PULL.findall(commit.message)),
                    *_REVERTED_TITLE.findall(title),
                )
                if name := next((name for name in named if name in earlier), None):
                    found[commit.sha] = earlier[name]
            names = (commit.sha[:SHORT_SHA], f"#{commit.pull_request}", title)
            earlier |= dict.fromkeys(names, commit)
        return found

    @cached_property
    def _reverts(self) -> dict[str, GitCommit]:
        """By the commit that it reverts."""
        return {
            reverted.sha: self._by_id[sha[:SHORT_SHA]] for sha, reverted in self._reverted.items()
        }
