"""A verdict's reasons in words. Nothing reads them back."""

from uptake.status.reasons import Reason, ReasonCode, Verdict

_SENTENCES = {
    ReasonCode.SINCE: "Since {release}.",
    ReasonCode.SINCE_OR_EARLIER: (
        "In {release}. Our copy of {other_release} lacks a file, so it may be there too."
    ),
    ReasonCode.NOT_IN_LATEST: "First in {release}, but not in the latest release, {other_release}.",
    ReasonCode.NOT_IN_EVERY_RELEASE: "First in {release}, but not in every release since.",
    ReasonCode.ON_BRANCH: "On the default branch of {subject}.",
    ReasonCode.IN_NO_RELEASE_YET: "On the default branch, in no release yet.",
    ReasonCode.ON_BRANCH_AGAIN: "On the default branch again. Last released in {release}.",
    ReasonCode.MAY_BE_RELEASED: (
        "On the default branch. Our copy of {release} lacks a file, so it may be released too."
    ),
    ReasonCode.REMOVED: "Removed from the default branch.",
    ReasonCode.REMOVED_ON: "Removed on {date}.",
    ReasonCode.LAST_IN: "Last in {release}.",
    ReasonCode.FIRST_IN: "First in {release}.",
    ReasonCode.BACK_IN: "Back in {release}.",
    ReasonCode.ONLY_ON_BRANCH: "On the default branch of {subject} it can be run.",
    ReasonCode.OFF_BRANCH: "Off the default branch, {release} has it.",
    ReasonCode.IN_NO_RELEASE: "In no release.",
    ReasonCode.DECLARED_UNREAD: "{subject} is declared, but no code reads it.",
    ReasonCode.NOT_FOUND: "We looked and found no implementation.",
    ReasonCode.NOT_FOUND_WITHIN_LIMITS: (
        "We found no implementation, but {subject} is past our limits."
    ),
    ReasonCode.CORRECTED: "Not implemented, by a correction: {subject}",
    ReasonCode.CODE_UNREAD: "Its code has not been read yet.",
    ReasonCode.RELEASES_UNREAD: "First in {release}, but no release was read for it.",
    ReasonCode.COPY_TOO_OLD: "Our copy is older than the method ({date}).",
    ReasonCode.UNKNOWN_TO_STARTER: "The starter findings were made without knowing of this method.",
    ReasonCode.CATALOG_LEFT_OUT: "The last analysis left out the catalog, which this method needs.",
    ReasonCode.AWAITS_REVIEW: "The option {subject} may be this method, and awaits review.",
    ReasonCode.FILE_MISSING: "Our copy lacks {subject}, which may implement it.",
    ReasonCode.SINCE_FIRST_READ: "Since {release}, and perhaps earlier.",
    ReasonCode.IN_PART: "Only in part. It lacks: {subject}.",
    ReasonCode.NOT_AS_A_WHOLE: "Not as a whole. It lacks: {subject}.",
    ReasonCode.MAY_BE_UNNAMED: (
        "We found no option for it, but it may be built in or made of general options."
    ),
    ReasonCode.MAY_BE_HANDED_ON: (
        "Its code does not name this value of {subject}, but may hand it on to a dependency."
    ),
    ReasonCode.NO_PYTHON: "The repository has no Python, which is all that we read.",
    ReasonCode.SAME_CODE: "This copy's code for it is the same as what we read.",
    ReasonCode.OUT_OF_SCOPE: "The paper is out of scope, so we have not looked.",
    ReasonCode.AMONG_ITS_KEYS: "Its setting is among this copy's keys.",
    ReasonCode.NAMED_BY_A_CHOICE: "One of this copy's choices has its name.",
    ReasonCode.NOT_AMONG_ITS_KEYS: "This copy lacks {subject}, by which we know the method.",
    ReasonCode.JUDGED_BY: "That is true of {release}, which stands in for this version.",
    ReasonCode.NEIGHBOURS_DIFFER: (
        "It lies between {release}, which has it, and {other_release}, which does not."
    ),
    ReasonCode.COPY_DIFFERS: "This copy is not one that we analysed, and its keys do not show it.",
    ReasonCode.PROPOSAL: "{subject}.",
    ReasonCode.ONLY_A_PROPOSAL: "We found no implementation. {subject}.",
    ReasonCode.MERGED_LATER: "{subject} later.",
    ReasonCode.MERGED_NOT_FOUND: "{subject}, but we found no implementation in our copy.",
}


def in_words(verdict: Verdict) -> str:
    return " ".join(map(_sentence, verdict.reasons))


def _sentence(reason: Reason) -> str:
    subject = reason.subject
    if reason.proposal:
        subject = f"{reason.proposal.label(subject)} {reason.proposal.predicate}"
    return _SENTENCES[reason.code].format(
        release=reason.release,
        other_release=reason.other_release,
        date=reason.date,
        subject=subject or "Its option",
    )
