"""Who speaks in a thread: a person, a maintainer or a machine."""

import datetime as dt
import re
from collections.abc import Mapping

from uptake.domain.threads import Comment

_BOT_LOGIN = re.compile(
    r"\[bot\]$|(?:^|[-_])(?:ro)?bot(?:$|[-_\d])|^(?:claassistant|codecov|copilot|coderabbit"
    r"|gemini-code-assist|huggingfacedocbuilder|github-actions)",
    re.IGNORECASE,
)
# Bots also post from ordinary accounts, and people post commands that are meant for bots.
_MACHINE_TEXT = re.compile(
    r"""
      scheduled\ (?:\S+\ ){0,4}(?:clean-?up|task|run)\b | 定时(?:清理|任务) | 自动(?:回复|关闭)
    | automatically\ (?:been\ )?(?:marked|closed|generated) | auto-generated\ (?:comment|reply)
    | this\ is\ an\ automat(?:ed|ic) | (?:response|comment|reply)\ was\ generated\ by
    | (?:is|as)\ stale\ because | will\ be\ closed\ (?:in|if|after)\ | cla-assistant\.io
    | docs\ for\ this\ pr\ live | triage\ form
    | \A\s*(?:/[a-z][\w-]*|@(?:codex|claude|copilot|coderabbitai|cursor|gemini)[\w-]*)
      (?:\ [\w -]{0,60})?\s*\Z
    """,
    re.IGNORECASE | re.VERBOSE,
)
_JOINS_IN = re.compile(
    r"""\+\ ?1+\b | :\w+: | @[\w-]+ | \b(?:
      (?:i\ )?(?:have|got|met|hit|am\ seeing|facing|encountered)?\ ?(?:the\ )?same
        (?:\ (?:here|issue|problem|question|request|error|need|bug))*
      | me\ too | bump(?:ing)? | ping | following | subscrib\w+ | mark | cc | ditto | up
      | (?:is\ there\ |are\ there\ )?any\ (?:updates?|news|progress|plans?|eta|solutions?)
      | (?:i|we)?\ ?(?:would\ |'d\ )?(?:also\ )?(?:need|want|love|like)\ (?:to\ see\ )?(?:this|it)
      | (?:i\ am\ |i'm\ )?(?:also\ )?interested | looking\ forward\ to | waiting\ for
      | hi | hello | thanks | please
    | (?:on|for|in|about)?\ ?(?:this|it)(?:\ (?:one|feature|issue))?
      | too | as\ well | here | yet)\b
    | 同[问求样上]的?(?:问题|需求)? | 蹲一?[个下]? | 期待 | 有进展了?吗 | 解决了吗 | 请问 | 顶""",
    re.IGNORECASE | re.VERBOSE,
)
_MAINTAINING = frozenset({"OWNER", "MEMBER", "COLLABORATOR"})


def is_bot_account(login: str | None) -> bool:
    return bool(login and _BOT_LOGIN.search(login))


def is_automated(comment: Comment) -> bool:
    if comment.by_bot or is_bot_account(comment.author):
        return True
    # A person may quote a bot in order to answer it.
    own_words = re.sub(r"(?m)^>.*", "", comment.body)
    return bool(_MACHINE_TEXT.search(own_words[:400]) or _MACHINE_TEXT.search(own_words[-200:]))


def only_joins_in(comment: Comment) -> bool:
    """Whether it says no more than "+1" or "any news?", which answers nothing."""
    own_words = re.sub(r"(?m)^>.*", "", comment.body)
    return len(own_words) < 200 and not re.search(r"[^\W_]", _JOINS_IN.sub("", own_words))


class Maintainers:
    """Those who had merged a pull request before they spoke, or whom GitHub shows as members."""

    def __init__(self, first_merges: Mapping[str, dt.datetime]) -> None:
        self._first_merges = first_merges

    def wrote(self, comment: Comment) -> bool:
        first_merge = self._first_merges.get(comment.author or "")
        merged_before = first_merge is not None and first_merge <= comment.created_at
        return merged_before or comment.association in _MAINTAINING
