"""Find where a quote or an expansion ends."""

import re

from uptake.configs.shell.text import ShellText

_CLOSERS = {"${": "}", "$(": ")", "(": ")", '"': '"', "`": "`"}
_MARK = re.compile(r"""\\.|\$[{(]|[()}"'`]|(?<!<)<<-?[ \t]*['"]?([A-Za-z_]\w*)['"]?""", re.DOTALL)
_WORD_BREAK = re.compile(r"""((?:\s|\\\n)+)|\\.|\$[{(]|["'`]""", re.DOTALL)


def end_of(chars: str, start: int, limit: int | None = None) -> int | None:
    """The position after the quote, `${` or `$(` that opens at `start`; None if it never ends."""
    position, limit = start, len(chars) if limit is None else limit
    if chars.startswith("`#", start):
        return chars.find("`", start + 1, limit) + 1 or None
    awaited: list[str] = []
    while found := _MARK.search(chars, position, limit):
        mark, position = found[0], found.end()
        is_quoted = awaited[-1:] in (['"'], ["`"])
        if awaited and mark == awaited[-1]:
            awaited.pop()
        elif mark == "'" and not is_quoted:
            position = chars.find("'", position, limit) + 1
            if not position:
                return None
        elif found[1] and not is_quoted:
            last_line = re.compile(rf"^\t*{found[1]}\b", re.MULTILINE).search(
                chars, position, limit
            )
            position = last_line.end() if last_line else position
        elif mark in _CLOSERS and (mark != "(" or awaited[-1:] == [")"]):
            awaited.append(_CLOSERS[mark])
        if not awaited:
            return position
    return None


def split_words(text: ShellText) -> list[ShellText]:
    """At the spaces outside quotes. The words keep their quotes."""
    words, start, position = [], 0, 0
    while found := _WORD_BREAK.search(text.chars, position):
        position = found.end()
        if found[1]:
            words.append(text[start : found.start()])
            start = position
        elif found[0][0] != "\\":
            position = end_of(text.chars, found.start()) or len(text.chars)
    return [word for word in (*words, text[start:]) if word.chars]
