"""What became of a thread, and the comment that shows it."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass

from uptake.domain.threads import Channel, Comment, Thread
from uptake.domain.vocabulary import Outcome
from uptake.threads.people import Maintainers, is_automated, is_bot_account, only_joins_in
from uptake.threads.prose import prose
from uptake.threads.stance import Stance, hints_of_refusal, stance_of

# A reason is given with the closing or just after it. Later comments are about something else.
_JUST_AFTER = dt.timedelta(days=1)
_LAST_WORDS = 4
_REFUSALS = {Stance.REFUSES: Outcome.DECLINED, Stance.REDIRECTS: Outcome.REDIRECTED}
_FLAGS = re.IGNORECASE | re.VERBOSE

_STALE = re.compile(
    r"""\bstale\b(?![ -](?:rollout|sampl|data|polic|weight)) | inactiv
    | (?:no|lack\ of|without|not\ had)\ (?:\w+\ ){0,2}(?:activity|response|updates?)\b
    | 定时清理 | 长(?:时间|期)(?:未|没有|无) | 不活跃""",
    _FLAGS,
)
_CLOSING = re.compile(r"\bclos(?:e|ed|ing)\b | marked | stale\ because | 关闭", _FLAGS)
_SETTLED = re.compile(
    r"""duplicate | already\ ha(?:ve|s) | supersed
    | (?:in\ favou?r\ of|replaced\ by|continu\w+\ in)\ (?:pr\ )?\#
    | (?:already|now|been|was|is)\ (?:been\ )?(?:merged|supported|implemented|added|landed)\b
    | (?:merged|implemented|added|supported|done|completed|resolved|fixed|closed)
      \ (?:in|by|via|with)\ (?:pr\ )?\#
    | 已经?(?:支持|合入|合并|实现|有了) | 重复""",
    _FLAGS,
)
# "We cannot take this, it duplicates #12" is no refusal of the method.
_HAD_ELSEWHERE = re.compile(
    r"""duplicate\ of | duplicates\ \# | supersed | in\ favou?r\ of\ (?:pr\ )?\#
    | (?:this|it)(?:'s|\ is|\ was|\ has)?\ already\ (?:been\ )?(?:merged|supported
      |implemented|added)
    | (?:merged|implemented|added|landed)\ (?:in|by|via)\ (?:pr\ )?\# | 已经?(?:支持|合入|合并)""",
    _FLAGS,
)
_WITHDRAWN = re.compile(
    r"""\b(?:closing|close\ (?:this|it)|withdraw\w*|abandon\w*|by\ mistake|never\ ?mind)\b
    | no\ longer\ (?:need|plan|work|pursu) | 先?关闭|关掉|撤回""",
    _FLAGS,
)
_DECLINING_LABEL = re.compile(r"won'?t.?(?:fix|do)|out.of.scope|declined|rejected", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class ThreadOutcome:
    outcome: Outcome
    comment: Comment | None = None
    maintainer_answered: bool = False


def outcome_of(
    thread: Thread,
    comments: Sequence[Comment],
    maintainers: Maintainers,
    *,
    merged_in_git: bool = False,
    all_comments_read: bool = True,
) -> ThreadOutcome:
    """`comments` are oldest first. Silence counts only once all of them have been read."""
    people = [comment for comment in comments if not is_automated(comment)]
    answers = [comment for comment in people if not _by_opener(thread, comment)]
    official = [answer for answer in answers if maintainers.wrote(answer)]
    answers = [answer for answer in answers if answer in official or not only_joins_in(answer)]
    if thread.is_pull and (thread.merged_at or merged_in_git):
        return ThreadOutcome(Outcome.MERGED, None, bool(official))
    if thread.is_open and answers:
        return ThreadOutcome(Outcome.OPEN_ANSWERED, (official or answers)[-1], bool(official))
    if not all_comments_read:
        return ThreadOutcome(Outcome.UNKNOWN, None, bool(official))
    if thread.is_open:
        return ThreadOutcome(Outcome.OPEN_UNANSWERED)
    until = (thread.closed_at or thread.updated_at) + _JUST_AFTER
    said = [comment for comment in comments if comment.created_at <= until]
    # GitHub hides private members, so whoever had the last word may speak for the project.
    last_answer = [answer for answer in answers if answer.created_at <= until][-1:]
    deciders = official + [answer for answer in answers if answer.author == thread.closed_by]
    if not deciders and thread.closed_by in {None, thread.author}:
        deciders = last_answer
    outcome, comment = _why_closed(thread, said, deciders)
    return ThreadOutcome(outcome, comment, bool(official))


def _why_closed(
    thread: Thread, said: Sequence[Comment], deciders: Sequence[Comment]
) -> tuple[Outcome, Comment | None]:
    """The deciders' latest reason wins, however many others spoke after it."""
    people = [comment for comment in said if not is_automated(comment)]
    by_a_person = thread.closed_by is not None and not is_bot_account(thread.closed_by)
    # A remark on a line of code is about that line.
    spoken = [comment for comment in people if comment.channel is not Channel.INLINE]
    last_words = [comment for comment in spoken if comment in deciders][-_LAST_WORDS:]
    withdrawal = settling = None
    for comment in reversed(said):
        if comment not in people:
            # A warning that someone answered, or then closed over, did not close the thread.
            last = not people or people[-1].created_at <= comment.created_at
            acted = not by_a_person or thread.closed_by == comment.author
            if last and acted and _closes_as_stale(comment.body):
                return Outcome.STALE_CLOSED, comment
            continue
        if comment not in last_words and comment not in people[-_LAST_WORDS:]:
            continue
        text = prose(comment.body).replace("’", "'")
        stance = _stance(thread, text) if comment in last_words else None
        if stance and stance in _REFUSALS:
            return _REFUSALS[stance], comment
        if comment is people[-1] and _closes_as_stale(text) and not _SETTLED.search(text):
            return Outcome.STALE_CLOSED, comment
        if _by_opener(thread, comment) and _WITHDRAWN.search(text):
            withdrawal = withdrawal or comment
        elif _SETTLED.search(text):
            settling = settling or comment
        if stance is Stance.WELCOMES or (comment is settling and comment in deciders):
            break
    if settling:
        return Outcome.CLOSED_OTHER, settling
    by_the_opener = not by_a_person or thread.closed_by == thread.author
    if withdrawal and by_the_opener and not _SETTLED.search(withdrawal.body):
        return Outcome.WITHDRAWN, withdrawal
    by_closer = [post for post in people if by_a_person and post.author == thread.closed_by]
    closing = next(reversed(by_closer or last_words), withdrawal)
    return _without_a_reason(thread, people, by_a_person), closing


def _closes_as_stale(text: str) -> bool:
    return bool(_STALE.search(text) and _CLOSING.search(text))


def _stance(thread: Thread, text: str) -> Stance | None:
    if _HAD_ELSEWHERE.search(text):
        return None
    stance = stance_of(text)
    if stance or _SETTLED.search(text) or _STALE.search(text) or re.search(r"#\d", text):
        return stance
    hints = hints_of_refusal(text) + (thread.state_reason == "not_planned")
    return Stance.REFUSES if hints >= 2 else None


def _without_a_reason(thread: Thread, people: Sequence[Comment], by_a_person: bool) -> Outcome:
    """Closed is not declined, and GitHub's `not_planned` also covers stale and invalid threads."""
    if any(_DECLINING_LABEL.search(label) for label in thread.labels):
        return Outcome.DECLINED
    if not by_a_person and any(_STALE.search(label) for label in thread.labels):
        return Outcome.STALE_CLOSED
    if thread.state_reason == "duplicate":
        return Outcome.CLOSED_OTHER
    answered = any(
        not (_by_opener(thread, comment) or only_joins_in(comment)) for comment in people
    )
    if by_a_person and thread.closed_by == thread.author:
        # Someone who closes an issue after an answer has usually got what they came for.
        settled = people and _SETTLED.search(people[-1].body)
        if not settled and (thread.is_pull or not answered):
            return Outcome.WITHDRAWN
    elif not people and not by_a_person and re.search(r"(?i)\bclosing this\b", prose(thread.body)):
        return Outcome.WITHDRAWN
    return Outcome.CLOSED_OTHER


def _by_opener(thread: Thread, comment: Comment) -> bool:
    """Two deleted accounts count as one, since claiming an answer would be the worse mistake."""
    return comment.author == thread.author
