"""What became of a thread, and the comment that shows it."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass

from uptake.domain.threads import Comment, Thread
from uptake.domain.vocabulary import Outcome
from uptake.threads.people import Maintainers, is_automated, is_bot_account
from uptake.threads.prose import prose

# A reason is given with the closing or just after it. Later comments are about something else.
_JUST_AFTER = dt.timedelta(days=1)
_LAST_WORDS = 4
_FLAGS = re.IGNORECASE | re.VERBOSE

_STALE = re.compile(
    r"""\bstale\b(?![ -](?:rollout|sampl|data|polic|weight)) | inactiv
    | (?:no|lack\ of|without|not\ had)\ (?:\w+\ ){0,2}(?:activity|response|updates?)\b
    | 定时清理 | 长(?:时间|期)(?:未|没有|无) | 不活跃""",
    _FLAGS,
)
_CLOSING = re.compile(r"\bclos(?:e|ed|ing)\b | marked | stale\ because | 关闭", _FLAGS)
_SETTLED = re.compile(
    r"""duplicate | supersed | (?:in\ favou?r\ of|replaced\ by|continu\w+\ in)\ (?:pr\ )?\#
    | (?:already|now|been|was|is)\ (?:been\ )?(?:merged|supported|implemented|added|landed)\b
    | (?:merged|implemented|added|supported|done|completed|resolved|fixed|closed)
      \ (?:in|by|via|with)\ (?:pr\ )?\#
    | 已经?(?:支持|合入|合并|实现|有了) | 重复""",
    _FLAGS,
)
_REDIRECTED = re.compile(
    r"""(?:submit|mov|open|put|send|contribut|go|belong|live|host|publish|keep|maintain|fit|suit)
      [^.\n]{0,60}\b(?:to|in|into|at|as|for|under)\ [^.\n]{0,30}
      (?:[\w-]+-(?:recipes?|contrib|omni)\b
        | (?:recipes?|separate|own|another|standalone|external|community|dedicated)
          \ (?:repo|project|package|fork|librar))
    | (?:提交|移|放|迁移)(?:到|至|在)[^。\n]{0,20}(?:recipe|仓库)""",
    _FLAGS,
)
_DECLINED = re.compile(
    r"""out\ of\ (?:the\ )?scope | (?:outside|beyond)\ (?:of\ )?(?:the\ |our\ |\w+'s\ )?scope
    | \bno\ (?:current\ |immediate\ )?(?:plans?|intention) | won'?t\ ?fix | not\ planned
    | (?:not|n't|never)\ (?:currently\ |really\ )?(?:have\ (?:any\ |a\ )?)?
      (?:plan(?:s|ning)?|intend\w*|going|want|willing|looking|inclined)\ (?:to|on)\ (?:be\ )?
      (?:support|add|implement|merg|accept|includ|maintain|integrat|tak)
    | (?:won't|will\ not|rather\ not|prefer\ not\ to|decided\ not\ to|decided\ against)\ (?:be\ )?
      (?:support|add|implement|merg|accept|includ|maintain|integrat|pursu|tak)
    | (?:not|n't)\ (?:on\ |in\ |a\ |our\ |the\ |really\ |main\ |current\ |high\ |good\ |right\ )+
      (?:roadmap|priority|focus|fit)\b
    | too\ (?:niche|speciali[sz]ed|specific|early\ to) | maintenance\ (?:burden|cost|overhead)
    | (?:not|n't)\ (?:see\ )?(?:enough|sufficient|much)\ (?:community\ )?
      (?:demand|interest|adoption|evidence|traction)
    | (?:not|n't)\ (?:worth|justif|accepting|belong) | \bdeclin(?:e|ing)\ th | (?:will|to)\ pass\ on
    | (?:没有|暂无|暂时没有?|无)(?:相关|支持的?|这个)?(?:计划|打算)
    | 不(?:打算|考虑|计划|会支持|会合入|予)""",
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


def decide(
    thread: Thread,
    comments: Sequence[Comment],
    maintainers: Maintainers,
    *,
    merged_in_git: bool = False,
    all_comments_read: bool = True,
) -> ThreadOutcome:
    """`comments` are oldest first. Silence counts only once all of them have been read."""
    people = [each for each in comments if not is_automated(each)]
    answers = [each for each in people if not _by_opener(thread, each)]
    official = [each for each in answers if maintainers.wrote(each)]
    if thread.is_pull and (thread.merged_at or merged_in_git):
        return ThreadOutcome(Outcome.MERGED, None, bool(official))
    if thread.is_open and answers:
        return ThreadOutcome(Outcome.OPEN_ANSWERED, (official or answers)[-1], bool(official))
    if not all_comments_read:
        return ThreadOutcome(Outcome.UNKNOWN, None, bool(official))
    if thread.is_open:
        return ThreadOutcome(Outcome.OPEN_UNANSWERED)
    until = (thread.closed_at or thread.updated_at) + _JUST_AFTER
    said = [each for each in comments if each.created_at <= until]
    # GitHub hides private members, so whoever had the last word may speak for the project.
    last_answer = [each for each in answers if each.created_at <= until][-1:]
    deciders = official + [each for each in answers if each.author == thread.closed_by]
    if not deciders and thread.closed_by in {None, thread.author}:
        deciders = last_answer
    outcome, comment = _why_closed(thread, said, deciders)
    return ThreadOutcome(outcome, comment, bool(official))


def _why_closed(
    thread: Thread, said: Sequence[Comment], deciders: Sequence[Comment]
) -> tuple[Outcome, Comment | None]:
    """The latest reason wins, except that a refusal explains a withdrawal that follows it."""
    people = [each for each in said if not is_automated(each)]
    by_a_person = thread.closed_by is not None and not is_bot_account(thread.closed_by)
    withdrawal = None
    for comment in reversed(said):
        if comment not in people:
            # A warning that someone answered, or then closed over, did not close the thread.
            last = not people or people[-1].created_at <= comment.created_at
            acted = not by_a_person or thread.closed_by == comment.author
            if last and acted and _closes_as_stale(comment.body):
                return Outcome.STALE_CLOSED, comment
            continue
        if comment not in people[-_LAST_WORDS:]:
            break
        text = prose(comment.body).replace("’", "'")
        if comment in deciders and (reason := _refusal(text)):
            return reason, comment
        if comment is people[-1] and _closes_as_stale(text) and not _SETTLED.search(text):
            return Outcome.STALE_CLOSED, comment
        if _by_opener(thread, comment) and _WITHDRAWN.search(text):
            withdrawal = withdrawal or comment
        elif _SETTLED.search(text):
            return Outcome.CLOSED_OTHER, comment
    by_the_opener = not by_a_person or thread.closed_by == thread.author
    if withdrawal and by_the_opener and not _SETTLED.search(withdrawal.body):
        return Outcome.WITHDRAWN, withdrawal
    return _without_a_reason(thread, people, by_a_person), withdrawal


def _closes_as_stale(text: str) -> bool:
    return bool(_STALE.search(text) and _CLOSING.search(text))


def _refusal(text: str) -> Outcome | None:
    if _REDIRECTED.search(text):
        return Outcome.REDIRECTED
    return Outcome.DECLINED if _DECLINED.search(text) else None


def _without_a_reason(thread: Thread, people: Sequence[Comment], by_a_person: bool) -> Outcome:
    """Closed is not declined, and GitHub's `not_planned` also covers stale and invalid threads."""
    if any(_DECLINING_LABEL.search(label) for label in thread.labels):
        return Outcome.DECLINED
    if not by_a_person and any(_STALE.search(label) for label in thread.labels):
        return Outcome.STALE_CLOSED
    if thread.state_reason == "duplicate":
        return Outcome.CLOSED_OTHER
    answered = any(not _by_opener(thread, each) for each in people)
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
