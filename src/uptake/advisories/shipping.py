"""Which releases have a commit, and which have the code that it replaced."""

from collections.abc import Iterable, Sequence

from uptake.advisories.titles import is_in_history
from uptake.domain.code import GitCommit, ReleaseTag
from uptake.domain.patches import Edit, Shipment
from uptake.domain.versions import in_version_order


class Shipping:
    """Of one repository. Each list of tags is in version order."""

    def __init__(self, releases: Iterable[ReleaseTag], shipments: Sequence[Shipment]) -> None:
        numbered = {
            shipment.tag: (1 << index, shipment) for index, shipment in enumerate(shipments)
        }
        self._releases = [
            (release, *numbered[release.tag])
            for release in in_version_order(list(releases))
            if release.tag in numbered
        ]
        self.tags = [release.tag for release, _, _ in self._releases]

    def having(self, commit: GitCommit, edits: Sequence[Edit] = ()) -> list[str]:
        """In their history, as a cherry-pick, or typed again on a release branch."""
        checkable = [edit for edit in edits if edit.after]
        return [
            release.tag
            for release, bit, shipment in self._releases
            if is_in_history(commit, shipment)
            # An older release can have the same lines because it never had the fault.
            or (
                release.date >= commit.date
                and checkable
                and all(edit.mended_in & bit for edit in checkable)
            )
        ]

    def flawed(self, edits: Sequence[Edit]) -> list[str]:
        return [
            release.tag
            for release, bit, _ in self._releases
            if any(edit.flawed_in & bit for edit in edits)
        ]
