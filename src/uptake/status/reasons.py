"""What a decision gives: a status, and why, as codes with fields."""

import datetime as dt
from dataclasses import dataclass
from enum import StrEnum, auto

from uptake.domain.findings import Evidence
from uptake.domain.vocabulary import Status
from uptake.proposals.records import Proposal


class ReasonCode(StrEnum):
    """Why a status is what it is."""

    # The code has it.
    SINCE = auto()
    SINCE_OR_EARLIER = auto()
    SINCE_FIRST_READ = auto()
    IN_PART = auto()
    NOT_IN_LATEST = auto()
    NOT_IN_EVERY_RELEASE = auto()
    ON_BRANCH = auto()
    IN_NO_RELEASE_YET = auto()
    ON_BRANCH_AGAIN = auto()
    MAY_BE_RELEASED = auto()
    # It had it, or has it elsewhere.
    REMOVED = auto()
    REMOVED_ON = auto()
    LAST_IN = auto()
    FIRST_IN = auto()
    BACK_IN = auto()
    ONLY_ON_BRANCH = auto()
    OFF_BRANCH = auto()
    IN_NO_RELEASE = auto()
    DECLARED_UNREAD = auto()
    # We looked.
    NOT_FOUND = auto()
    NOT_FOUND_WITHIN_LIMITS = auto()
    NOT_AS_A_WHOLE = auto()
    CORRECTED = auto()
    # We have not looked, or not everywhere.
    CODE_UNREAD = auto()
    RELEASES_UNREAD = auto()
    COPY_TOO_OLD = auto()
    UNKNOWN_TO_STARTER = auto()
    CATALOG_LEFT_OUT = auto()
    AWAITS_REVIEW = auto()
    FILE_MISSING = auto()
    MAY_BE_UNNAMED = auto()
    MAY_BE_HANDED_ON = auto()
    NO_PYTHON = auto()
    OUT_OF_SCOPE = auto()
    # Of a user's own version, which was not analysed.
    SAME_CODE = auto()
    AMONG_ITS_KEYS = auto()
    NAMED_BY_A_CHOICE = auto()
    NOT_AMONG_ITS_KEYS = auto()
    JUDGED_BY = auto()
    NEIGHBOURS_DIFFER = auto()
    COPY_DIFFERS = auto()
    # A proposal speaks of it.
    PROPOSAL = auto()
    ONLY_A_PROPOSAL = auto()
    MERGED_LATER = auto()
    MERGED_NOT_FOUND = auto()


@dataclass(frozen=True, slots=True)
class Reason:
    """`subject` is the file, option or repository that it speaks of, or a correction's reason."""

    code: ReasonCode
    release: str = ""
    other_release: str = ""
    date: dt.date | None = None
    subject: str = ""
    proposal: Proposal | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    """The first reason decides, and the others add to it."""

    status: Status
    reasons: tuple[Reason, ...]
    evidence: tuple[Evidence, ...] = ()

    @classmethod
    def of(cls, status: Status, *reasons: Reason) -> "Verdict":
        return cls(status, reasons)
