"""What a commit's title says about it."""

import re

from uptake.domain.code import GitCommit
from uptake.domain.patches import Shipment

# A commit that changes more files than this does many things, whatever its title says.
MAX_CHANGED_FILES = 30
_REPAIR = re.compile(
    r"\b(?:(?:bug|hot|quick)?fix(?:e[sd]|ing|bug)?|bugs?|(?:in)?correct(?:ly|s|ed)?|wrong(?:ly)?"
    r"|broken|revert|restor\w+|missing|repairs?|regression|nans?|crash(?:es)?|prevents?|honou?rs?|respects?|silently)\b"
    r"|修复",
    re.IGNORECASE,
)
_CRASH = re.compile(
    r"\b(?:crash\w*|hang\w*|deadlock\w*|stuck|\w*error\w*|exception|undefined|fail\w*|unbound\w*)\b",
    re.IGNORECASE,
)
# Work on something other than what a run computes.
_UPKEEP = re.compile(
    r"\b(?:typos?|spelling|wording|docstrings?|documentation|comments?|lint\w*|ruff|formatting"
    r"|style|pre-?commit|renam\w+|clean ?up|redundant|unused|dead code|misleading|ci|tests?"
    r"|logs?(?![ _-]?(?:p|ratio|soft))|logg(?:ing|ed|er)|metrics?|warnings?|timers?|profil\w+"
    r"|imports?|type hints?|typing|checkpoint\w*|ckpt|oom|memory|readme)\b|^\W*(?:docs?|move)\b",
    re.IGNORECASE,
)
_SCOPE = re.compile(r"\[[^\]]*,[^\]]*\]")
_CLAUSE = re.compile(r"[,;] | and ")
_PULL_REQUEST = re.compile(r"\(#\d+\)")
_WORDS_OF_A_UNIQUE_TITLE = 5


def is_worth_comparing(commit: GitCommit) -> bool:
    is_focused = commit.position > 0 and commit.changed_files <= MAX_CHANGED_FILES
    return is_focused and not says_upkeep(title_of(commit))


def says_upkeep(title: str) -> bool:
    """Its scope, as in `[algo, doc]`, does not count, nor what it does besides a repair."""
    clauses = _CLAUSE.split(_SCOPE.sub("", title).replace("_", " "))
    others = [clause for clause in clauses if not _UPKEEP.search(clause)]
    return len(others) < len(clauses) and not any(map(_REPAIR.search, others))


def says_repair(title: str) -> bool:
    return bool(_REPAIR.search(title.replace("_", " ")))


def says_crash(title: str) -> bool:
    return bool(_CRASH.search(title))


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
