"""What a method's badge says."""

import datetime as dt

from pydantic import Field

from uptake.domain.vocabulary import Status
from uptake.queries.base import Record
from uptake.queries.framework.targets import find_targets
from uptake.queries.implementation.support import Support, supports
from uptake.queries.method.detail import find_method, summarize
from uptake.queries.snapshot import Snapshot

MAX_NAME_LENGTH = 32
MAX_FRAMEWORKS_NAMED = 2
_BEST_FIRST = (
    Status.AVAILABLE, Status.UNRELEASED, Status.PROPOSED, Status.REMOVED, Status.DECLINED,
)  # fmt: skip


class Badge(Record):
    label: str
    message: str
    status: Status
    description: str = Field(description="The whole verdict, with its date.")


def method_badge(
    snapshot: Snapshot, slug: str, framework: str | None = None, version: str | None = None
) -> Badge:
    method = find_method(snapshot, slug)
    found = supports(snapshot, [method], find_targets(snapshot, framework, version))[slug]
    status, message = _verdict(found)
    dates: list[dt.date] = sorted({support.as_of for support in found if support.as_of})
    span = " to ".join(map(str, dict.fromkeys(dates[:1] + dates[-1:])))
    is_long = len(method.name) > MAX_NAME_LENGTH
    return Badge(
        label=f"{method.name[: MAX_NAME_LENGTH - 1].rstrip()}…" if is_long else method.name,
        message=message,
        status=status,
        description=f"{method.name}: {summarize(found)}" + (f" As of {span}." if span else ""),
    )


def _verdict(found: list[Support]) -> tuple[Status, str]:
    for status in _BEST_FIRST:
        if having := [
            support for support in found if support.status == status and not support.is_partial
        ]:
            return status, f"{status} {'from' if status == 'removed' else 'in'} {_where(having)}"
        if partly := [support for support in found if support.status == status]:
            return status, f"only in part in {_where(partly)}"
    absent = [support for support in found if support.status == Status.ABSENT]
    if not absent:
        return Status.UNKNOWN, "not known yet"
    # It counts only those that we have looked at.
    return Status.ABSENT, f"not found in {_where(absent)}"


def _where(having: list[Support]) -> str:
    if len(having) > MAX_FRAMEWORKS_NAMED:
        return f"{len(having)} frameworks"
    return " and ".join(f"{support.title} {support.release or ''}".strip() for support in having)
