"""What a commit's title says about it."""

import re

from uptake.advisories.diffs.areas import area_of
from uptake.domain.advisories import CodeArea
from uptake.domain.code import GitCommit
from uptake.domain.patches import Shipment

# A commit that changes more files than this does many things, whatever its title says.
MAX_CHANGED_FILES = 30
_REPAIR = re.compile(
    r"\b(?:(?:bug|hot|quick)?fix(?:e[sd]|ing|bug)?|bugs?|(?:in)?correct(?:ly|s|ed)?|wrong(?:ly)?"
    r"|broken|revert|restor\w+|missing|repairs?|regression|nans?|crash(?:es)?|prevents?|honou?rs?|respects?|silently)\b"
    r"|\b(?:guard|clamp)\b|修复",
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
    r"|imports?|type hints?|typing|checkpoint\w*|ckpt|oom|memory|readme|sft|rerank\w*"
    r"|(?<!to )eval(?:uation)?(?! mode))\b|^\W*(?:docs?|move)\b",
    re.IGNORECASE,
)
# Work that is meant to leave existing runs as they are.
_EXTENSION = re.compile(
    r"\b(?:feat\w*|adds?|added|adding|supports?|implement\w*|introduce\w*|enable|allow\w*|new|expose)\b",
    re.IGNORECASE,
)
_REWORK = re.compile(
    r"\b(?:refact\w*|simpl\w+|unif\w+|extract\w*|split|perf|optimi[sz](?!er)\w+|speed ?up|faster"
    r"|compile|reorgani\w+|consolidat\w+|naming|annotations?|type checking|bump\w*)\b",
    re.IGNORECASE,
)
_DEFAULT = re.compile(r"\bdefaults?\b", re.IGNORECASE)
# What a title calls a part of the objective, besides the names that code gives it.
_PARTS = {
    CodeArea.CORRECTION: r"is ratio|off.policy|on.policy",
    CodeArea.KL: r"ref(?:erence)? (?:model|policy|adapter)",
    CodeArea.LOSS: r"grad(?:ient)?s?(?! checkpoint)|clip\w*|normali[sz]\w+",
    CodeArea.REWARD: r"verifier|dynamic (?:filter|sampling)\w*",
    CodeArea.LOGPROB: r"log.?prob\w*|re.?tokeni[sz]\w+",
    CodeArea.MASK: r"mask\w*|eos|truncat\w+",
    CodeArea.OTHER: r"lr|learning rate",
}
_PART = re.compile("|".join(rf"\b(?P<{area}>{words})\b" for area, words in _PARTS.items()), re.I)
_SCOPE = re.compile(r"\[[^\]]*,[^\]]*\]")
_COMPATIBILITY = re.compile(r"backwards?.compat", re.I)
_TESTS = re.compile(r"\b(?:tests?|ci|docs?)\b", re.I)
_CLAUSE = re.compile(r"[,;] | (?:and|[+&]) ")
_PULL_REQUEST = re.compile(r"\(#\d+\)")
_WORDS_OF_A_UNIQUE_TITLE = 5


def is_worth_comparing(commit: GitCommit) -> bool:
    is_focused = commit.position > 0 and commit.changed_files <= MAX_CHANGED_FILES
    title = title_of(commit)
    return is_focused and not says_upkeep(title) and not says_rework_alone(title)


def says_upkeep(title: str) -> bool:
    """Its scope, as in `[algo, doc]`, does not count, nor what it does besides a repair."""
    clauses = _CLAUSE.split(_SCOPE.sub("", title).replace("_", " "))
    others = [clause for clause in clauses if not _UPKEEP.search(clause)]
    # Any repair comes with tests. One that comes with other upkeep has to say what it repairs.
    repairs = [o for o in others if says_repair(o) and (_TESTS.search(title) or named_area(o))]
    return len(others) < len(clauses) and not repairs


def says_repair(title: str) -> bool:
    return bool(_REPAIR.search(title.replace("_", " ")))


def says_extension(title: str) -> bool:
    return bool(_EXTENSION.search(title))


def says_rework_alone(title: str) -> bool:
    return bool(_REWORK.search(title)) and not (says_repair(title) or says_default(title))


def says_default(title: str) -> bool:
    return bool(_DEFAULT.search(title))


def named_area(title: str) -> CodeArea | None:
    """The part of the objective that it speaks of."""
    title = _COMPATIBILITY.sub("", title)
    found = _PART.search(title.replace("_", " "))
    named = CodeArea(found.lastgroup) if found and found.lastgroup else None
    return area_of([title.replace(" ", "_"), title]) or named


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
