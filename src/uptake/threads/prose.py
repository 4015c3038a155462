"""What a person wrote in a post, without its template, logs, configs and code."""

import re

# What a post is about is said at its start. The limit also bounds the work on a pasted log.
_LONGEST_PROSE = 4000
_LONGEST_LINE = 2000

_BLOCK_EDGE = re.compile(r"(<!--|-->|<details\b[^<>]*>|</details>|```+|~~~+)")
_CLOSES = {"<!": "-->", "<d": "</details>", "``": "```", "~~": "~~~"}
_APPENDED_BY_A_BOT = re.compile(
    r"(?:#+ )?Summary by (?:CodeRabbit|Sourcery|cubic)|<!-- CURSOR_SUMMARY"
)
_HEADING = re.compile(r"#{1,6} +(.*)|\*\*([^*]{1,80})\*\*:?$")
_TEMPLATE_SECTION = re.compile(
    r"checklist|before submitting|who can review|system info|environment|hardware and system"
    r"|^information$|^tasks$|^logs?$|expected behaviou?r|检查清单|环境信息|期望",
    re.IGNORECASE,
)
_TEMPLATE_PROMPT = re.compile(
    r"what does this pr do|describe the |description$|feature request$|motivation$"
    r"|your contribution|is your feature request|additional context|reproduction$|bug description",
    re.IGNORECASE,
)
_NOT_PROSE = re.compile(
    r"""
      > | [-*]\ \[ | \| | \$\  | \{ | --?[a-zA-Z] | \+?[\w./-]+=\S* (?:\s*\\?$ | \s+[\w./-]+=)
    | [a-z_.]+:\ ?\S*$ | _No\ response_ | A\ clear\ and\ concise | What\ the\ bug\ is
    | Traceback | File\ " | [\w.]+(?:Error|Exception|Warning): | \W{0,6}\(\w+\ pid=
    | \[?(?:\d{4}-\d\d-\d\d[ T]\d | INFO | WARNING | ERROR | DEBUG | rank\d) | step:\d
    | (?:export|import|def|pip|python3?|torchrun|source|bash|ray\ job)\ [^\ ]*[-=./(_]
    """,
    re.VERBOSE,
)
_IMAGE_OR_TAG = re.compile(r"!\[[^\[\]]*\]\([^()]*\)|</?(?:img|br|p|b|div|summary|sub)\b[^<>]*>")
_INLINE_COMMAND = re.compile(r"`[^`]{40,}`|(?: --[\w-]+(?:[ =][^\s-]\S*)?){2,}")
_LINK = re.compile(r"https?://[!#-'*-;=?-Z_a-z~]+")
_PAPER_LINK = re.compile(r"arxiv|alphaxiv|ar5iv|/papers/", re.IGNORECASE)


def prose(markdown: str, *, every_section: bool = False) -> str:
    """One line for each that a person wrote. Links to papers stay, and other links go.

    `every_section` keeps what stands under a template's "System Info" or "Expected behavior".
    """
    lines: list[str] = []
    size, in_template = 0, False
    for raw in outside_blocks(_APPENDED_BY_A_BOT.split(markdown, 1)[0]).splitlines():
        line = raw.strip()[:_LONGEST_LINE]
        if heading := _HEADING.match(line):
            line = heading[1] or heading[2] or ""
            is_a_form = bool(_TEMPLATE_SECTION.search(line))
            in_template = is_a_form and not every_section
            if is_a_form or _TEMPLATE_PROMPT.match(line):
                continue
        if not line or in_template or line.endswith("\\"):
            continue
        if _NOT_PROSE.match(line) and not _PAPER_LINK.search(line):
            continue
        line = _INLINE_COMMAND.sub(" ", _IMAGE_OR_TAG.sub(" ", line))
        lines.append(_LINK.sub(lambda link: link[0] if _PAPER_LINK.search(link[0]) else " ", line))
        size += len(line)
        if size > _LONGEST_PROSE:
            break
    return "\n".join(lines).strip()


def outside_blocks(markdown: str) -> str:
    """Without code fences, HTML comments and folded details. An unclosed one runs to the end."""
    kept, closing = [], None
    for index, piece in enumerate(_BLOCK_EDGE.split(markdown)):
        if index % 2 == 0:
            kept.append("\n" if closing else piece)
        elif closing is None:
            closing = _CLOSES.get(piece[:2])
        elif piece.startswith(closing):
            closing = None
    return "".join(kept)
