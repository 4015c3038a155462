"""Which pull request is said to fix which report."""

import re
from collections.abc import Iterable

from uptake.domain.threads import Comment, FixLink, Thread
from uptake.threads.people import is_automated
from uptake.threads.prose import outside_blocks

_FLAGS = re.IGNORECASE | re.VERBOSE | re.ASCII
_LONGEST_TEXT = 20_000
_LINK = re.compile(
    r"(?:https://github\.com/([\w.-]+/[\w.-]+)/(?:issues|pull)/|(?<![\w./-])([\w.-]+/[\w.-]+)\#)"
    r"(?=\d)",
    _FLAGS,
)
_NUMBER = re.compile(r"\#(\d{1,9})\b", _FLAGS)
_CLOSES = re.compile(
    r"""(?:\b(?:fix(?:e[sd])?|clos(?:e[sd]?)|resolve[sd]?|solves?|addresses)|修复了?|解决了?)
    [\s:：*]{0,4}(?:(?:the\ )?(?:issues?|bug|for)[\s:]{1,2}){0,2}[\[(]?
    (\#\d+(?:(?:,|\ and|,\ and)\ ?\#\d+){0,9})""",
    _FLAGS,
)
_NAMES_A_FIX = re.compile(
    r"\b(?:fix|resolv|solv|address|patch|pr\b|pull\ request)|修复|解决", _FLAGS
)
_BLAMES = re.compile(
    r"introduc|caused|since|comes\ from|regress|(?:not|n't)\ (?:\w+\ )?(?:fix|solv|resolv)|still"
    r"|引入|导致|没有?(?:修复|解决)",
    _FLAGS,
)


def fixed_by_pull(thread: Thread) -> list[FixLink]:
    """What a pull request's own words say that it fixes."""
    if not thread.is_pull:
        return []
    text = f"{thread.title}\n{thread.body[:_LONGEST_TEXT]}"
    if not re.search(r"#\d|/issues/\d", text):
        return []
    closed = " ".join(_CLOSES.findall(_own_words(text, thread.repository)))
    reports = _numbers(closed) - {thread.number}
    return [FixLink(thread.repository, thread.number, n, thread.number) for n in sorted(reports)]


def fixes_named_in(report: Thread, comments: Iterable[Comment]) -> list[FixLink]:
    """Whether a number is that of a pull request is for the caller to find out."""
    pulls: set[int] = set()
    for comment in comments:
        if not is_automated(comment):
            text = _own_words(comment.body[:_LONGEST_TEXT], report.repository)
            for sentence in re.split(r"\n|[.!?]\s|。", text):
                if _NAMES_A_FIX.search(sentence) and not _BLAMES.search(sentence):
                    pulls |= _numbers(sentence)
    pulls.discard(report.number)
    return [FixLink(report.repository, report.number, report.number, n) for n in sorted(pulls)]


def _own_words(markdown: str, repository: str) -> str:
    """Links within the repository become `#N`. Its owner is not compared, as owners change."""
    name = repository.partition("/")[2].lower()

    def shortened(link: re.Match[str]) -> str:
        return "#" if (link[1] or link[2]).partition("/")[2].lower() == name else " "

    return _LINK.sub(shortened, re.sub(r"(?m)^>.*", "", outside_blocks(markdown)))


def _numbers(text: str) -> set[int]:
    return {int(number) for number in _NUMBER.findall(text)}
