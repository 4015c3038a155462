"""The methods whose code a thread says is wrong, differs from its paper, or crashes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from uptake.domain.threads import Thread
from uptake.names.failures import symptoms
from uptake.threads import bug_words as words
from uptake.threads.prose import prose

# Most runs use these, so a thread that names one is seldom about it.
_HOSTS = frozenset({"grpo", "ppo", "dpo", "gae", "k3", "reinforce"})
_OPENING = 1500

_SENTENCE_END = re.compile(r"\n|(?<=[.?!]) |(?<=[。？！])")
_LAST_FRAME = re.compile(r'File "[^"\n]{1,300}", line \d+, in (\w+)')
_OUT_OF_MEMORY = re.compile(r"out ?of ?memory", re.IGNORECASE)

NamedIn = Callable[[str], list[str]]


@dataclass(frozen=True, slots=True)
class _Headline:
    """What a title says. `is_elsewhere` where it speaks of an engine, a model or hardware."""

    alleges: bool
    crashes: bool
    is_maths: bool
    is_about_code: bool
    is_elsewhere: bool


def bugs_in(thread: Thread, named_in: NamedIn) -> tuple[str, ...]:
    """Only prose is read, so a pasted config names nothing. `named_in` gives a text's slugs."""
    title = _to_the_point(thread.title)
    if not (said := _headline(thread, title)):
        return ()
    named = named_in(title)
    # What is said of "GRPO and RLOO" is of the trainer that they share.
    own = () if words.BESIDE_A_HOST.search(title) else _without_hosts(named)
    if own and (said.alleges or said.crashes) and not said.is_elsewhere:
        return own
    if said.crashes and not said.is_maths:
        return _crashed_in(thread.body, named_in)
    if not (said.is_maths or (named and not said.is_elsewhere)):
        return ()
    opening = _to_the_point(prose(thread.body, every_section=True)[:_OPENING])
    sentences = [line for line in _SENTENCE_END.split(opening) if line.count("=") < 3]
    complaints = [sentence for sentence in sentences if words.ALLEGES.search(sentence)]
    if said.is_about_code:
        is_report = bool(complaints) or said.alleges or said.crashes
    else:
        is_report = bool(complaints) if own else said.alleges and _blame_the_code(complaints)
    if own or not is_report:
        return own if is_report else ()
    blamed = named_in("\n".join(complaints))
    if named:
        return _without_hosts(blamed)[:2] or tuple(named)
    blamed = blamed or named_in("\n".join(sentences[:3]))
    return _without_hosts(blamed)[:3] or tuple(blamed[:1])


def _headline(thread: Thread, title: str) -> _Headline | None:
    """None where the title rules a report out."""
    claim = words.BUG_TAG.sub(" ", title)
    mends, alleges = bool(words.MENDS.search(claim)), bool(words.ALLEGES.search(claim))
    is_maths = bool(words.MATHS.search(claim))
    is_about_code = is_maths or bool(words.IMPLEMENTATION.search(claim))
    # A pull request may mend a script and a formula at once.
    is_plain = is_about_code and (mends and is_maths if thread.is_pull else alleges)
    is_other = words.SELDOM_THE_METHOD.search(claim) or (words.WISHES.search(claim) and not mends)
    if words.NOT_THE_CODE.search(claim) or (is_other and not is_plain):
        return None
    owns_up = thread.is_pull and bool(words.FIXES_A_BUG.search(thread.body[:_OPENING]))
    alleges, crashes = alleges or mends or owns_up, False
    if thread.is_pull and not (alleges or is_about_code):
        return None
    # A run that learns badly is a failure report, unless its author blames the code.
    if not (thread.is_pull or symptoms(claim)):
        is_tagged = claim != title or _has_bug_label(thread)
        alleges = (
            alleges or bool(words.TITLE_ALLEGES.search(claim)) or (is_tagged and is_about_code)
        )
        crashes = bool(words.CRASHES.search(claim))
    is_elsewhere = not (is_maths or mends) and bool(words.SURROUNDINGS.search(claim))
    return _Headline(alleges, crashes, is_maths, is_about_code, is_elsewhere)


def _to_the_point(text: str) -> str:
    return words.BESIDE_THE_POINT.sub(" ", text.replace("’", "'"))


def _blame_the_code(sentences: Iterable[str]) -> bool:
    text = " ".join(sentences)
    return bool(words.MATHS.search(text) or re.search(r"(?i)\bcode\b|implement|代码|实现", text))


def _crashed_in(post: str, named_in: NamedIn) -> tuple[str, ...]:
    """A traceback that ends in a method's own function."""
    frames = _LAST_FRAME.findall(post)
    if not frames or _OUT_OF_MEMORY.search(post):
        return ()
    return tuple(named_in(frames[-1])) if words.MATHS.search(frames[-1]) else ()


def _has_bug_label(thread: Thread) -> bool:
    return any(re.search(r"(?i)(?<!not a )\bbug\b", label) for label in thread.labels)


def _without_hosts(slugs: Iterable[str]) -> tuple[str, ...]:
    return tuple(slug for slug in slugs if slug not in _HOSTS)
