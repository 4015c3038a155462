"""What a commit's title says about it."""

import re

from uptake.domain.code import GitCommit
from uptake.domain.fixes import Shipment

# A commit that changes more files than this does many things, whatever its title says.
MAX_CHANGED_FILES = 30
_REPAIR = re.compile(
    r"\b(?:(?:bug|hot|quick)?fix(?:e[sd]|ing|bug)?|bugs?|(?:in)?correct(?:ly|s|ed)?|wrong(?:ly)?"
    r"|broken|repairs?|regression|nans?|crash(?:es)?|prevents?|honou?rs?|respects?|silently)\b"
    r"|修复",
    re.IGNORECASE,
)
# Repairs of something other than what a method computes.
_ELSEWHERE = re.compile(
    r"\b(?:typos?|spelling|wording|docs?|docstrings?|documentation|comments?|lint\w*|formatting"
    r"|style|pre-?commit|refactor\w*|renam\w+|clean ?up|redundant|unused|misleading|deprecat\w+"
    r"|ci|tests?|logs?(?![ _-]?(?:p|ratio))|logging|metrics?|warnings?|timers?|profil\w+|imports?"
    r"|type hints?|typing|feat|features?|enhance\w*|checkpoint\w*|ckpt|sync with"
    r"|version upgrade)\b|^\W*(?:revert|move)\b",
    re.IGNORECASE,
)
_PULL_REQUEST = re.compile(r"\(#\d+\)")
_WORDS_OF_A_UNIQUE_TITLE = 5


def may_be_fix(commit: GitCommit) -> bool:
    title = title_of(commit)
    says_so = bool(_REPAIR.search(title.replace("_", " "))) and not _ELSEWHERE.search(title)
    return says_so and commit.position > 0 and commit.changed_files <= MAX_CHANGED_FILES


def title_of(commit: GitCommit) -> str:
    """GitHub's merge commits have the pull request's title below their own."""
    first, *rest = [line for line in commit.message.split("\n") if line.strip()] or [""]
    return rest[0] if rest and first.startswith("Merge pull request #") else first


def unique_title(subject: str) -> str | None:
    """What a cherry-pick keeps of a title, unless any commit could be called that."""
    if number := _PULL_REQUEST.search(subject):
        return subject[: number.end()]
    return subject if len(subject.split()) >= _WORDS_OF_A_UNIQUE_TITLE else None


def is_in_history(commit: GitCommit, shipment: Shipment) -> bool:
    picks = shipment.picks
    return commit.position < shipment.reach or (
        bool(picks) and (commit.sha in picks or unique_title(commit.subject) in picks)
    )
