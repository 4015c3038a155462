"""What code alone says: of the default branch, and of one release."""

from collections.abc import Collection

from uptake.domain.findings import ReleaseState
from uptake.domain.vocabulary import IN_THE_CODE, Status


def found_on_branch(
    *, runs: bool, released_in: Collection[str], latest: str | None, in_recipe_repository: bool
) -> Status:
    """For a method that has landed. A repository that makes no releases counts as released."""
    if not runs:
        return Status.REMOVED
    is_out = latest is None or latest in released_in or in_recipe_repository
    return Status.AVAILABLE if is_out else Status.UNRELEASED


def found_in_release(*, runs: bool, is_declared: bool) -> Status:
    """For a release that declares the method's option, or follows one that could run it."""
    if runs:
        return Status.AVAILABLE
    return Status.ABSENT if is_declared else Status.REMOVED


def as_far_as_read(found: Status, *, lacks_a_file: bool) -> Status:
    """Where git lacks a source file, the method may be in it."""
    return Status.UNKNOWN if lacks_a_file and found not in IN_THE_CODE else found


def release_status(state: ReleaseState | None, *, lacks_a_file: bool) -> Status:
    return as_far_as_read(state.status if state else Status.ABSENT, lacks_a_file=lacks_a_file)
