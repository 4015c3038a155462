"""Where new methods go: what the files say, and where the last ones went."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterable

from uptake.contributing.sentences import Sentence
from uptake.domain.findings import Implementation
from uptake.domain.rules import Precedent
from uptake.domain.vocabulary import Status
from uptake.options.paths import recipe_folders

_FLAGS = re.IGNORECASE | re.VERBOSE
_RECENT = dt.timedelta(days=365)
_MAX_PRECEDENTS = 3
_METHOD = r"(?:algorithms?|methods?|trainers?|loss(?:es)?|advantages?|recipes?)\b"
_HOW_TO = re.compile(
    r"""\b(?:new|custom|own|other)\s(?:RL\S*\s|post-training\s|policy\s)?`?
        (?:algorithm|trainer|loss|advantage)""",
    _FLAGS,
)
_SENDS = re.compile(
    rf"""\b(?:{_METHOD}|idea\b).{{0,60}}?
        \b(?:go(?:es)?|belongs?|lives?|placed?|put|registered|added|submitted|into)\b
        .{{0,20}}?`[\w<>-]+[./][^`]*`
    | \b(?:put|place|add|submit)\s(?:\w+\s){{0,2}}{_METHOD}\s(?:in|to|under)\s.{{0,20}}?`[^`]+`
    | \b(?:{_METHOD}|pipelines)\sin\s(?:a\s)?separate\srepo""",
    _FLAGS,
)


def says_where(sentence: Sentence) -> bool:
    if sentence.is_heading:
        return bool(_HOW_TO.search(sentence.text))
    asks_how = sentence.lead.endswith("?") and _HOW_TO.search(sentence.lead)
    return bool(_SENDS.search(sentence.text) or (asks_how and "guide" in sentence.text))


def precedents(implementations: Iterable[Implementation], as_of: dt.date) -> tuple[Precedent, ...]:
    """The places that hold the most of one framework's recent methods."""
    held = defaultdict(list)
    for found in implementations:
        is_recent = not found.date_is_upper_bound and as_of - found.date <= _RECENT
        if is_recent and found.status is not Status.REMOVED and found.evidence:
            now = found.evidence[0]
            held[now.repository, _place(found.framework, now.repository, now.path)].append(
                found.method
            )
    ranked = sorted(held.items(), key=lambda item: (-len(item[1]), item[0]))
    return tuple(Precedent(*place, tuple(sorted(m))) for place, m in ranked[:_MAX_PRECEDENTS])


def _place(framework: str, repository: str, path: str) -> str:
    """Recipes and experiments get a folder each, so their place is the folder above."""
    if repository != framework:
        return ""
    if folders := recipe_folders(path):
        return folders[0].rpartition("/")[0]
    above, found, _ = path.partition("experimental/")
    return f"{above}experimental" if found else path
