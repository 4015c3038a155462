"""Cut a paper's passages into the sentences that speak of its own work."""

import re
from collections.abc import Iterable, Iterator

from uptake.domain.audit import Passage

_OTHERS_WORK = re.compile(
    r"related|(?:prior|previous|future) (?:work|research)|background|literature|limitation"
    r"|acknowledg|checklist|contributors|references$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(
    r"(?<!\bal)(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bDr)(?<!\bFig)(?<!\bEq)(?<!\bSec)"
    r"[.!?]\s+(?=[A-Z(•])"
)
MAX_SENTENCE = 2000


def sentences(text: str) -> list[str]:
    return [sentence[:MAX_SENTENCE] for sentence in _SENTENCE_END.split(text)]


def own_passages(passages: Iterable[Passage]) -> Iterator[Passage]:
    return (passage for passage in passages if not _OTHERS_WORK.search(passage.headings))
