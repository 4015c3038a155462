"""Which releases have a fix, and which have its bug."""

from collections.abc import Iterable, Sequence

from uptake.domain.code import GitCommit, ReleaseTag
from uptake.domain.fixes import Edit, Shipment
from uptake.domain.versions import in_version_order
from uptake.options.patches.titles import is_in_history


class Shipping:
    def __init__(self, releases: Iterable[ReleaseTag], shipments: Sequence[Shipment]) -> None:
        numbered = {each.tag: (1 << number, each) for number, each in enumerate(shipments)}
        self._releases = [
            (release, *numbered[release.tag])
            for release in in_version_order(list(releases))
            if release.tag in numbered
        ]

    def split(self, commit: GitCommit, edits: Sequence[Edit]) -> tuple[list[str], list[str]]:
        """The tags with the fix, and those with the bug, in version order.

        A release from before the faulty code was written is in neither.
        """
        fixed, flawed = [], []
        checkable = [edit for edit in edits if edit.after]
        for release, bit, shipment in self._releases:
            # An older release can have the same lines because it never had the bug.
            in_tree = (
                release.date >= commit.date
                and bool(checkable)
                and all(edit.mended_in & bit for edit in checkable)
            )
            if in_tree or is_in_history(commit, shipment):
                fixed.append(release.tag)
            elif any(edit.flawed_in & bit for edit in edits):
                flawed.append(release.tag)
        return fixed, flawed
