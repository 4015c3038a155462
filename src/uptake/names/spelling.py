"""Bring names and running text to one form, and say how freely a name may be spelled."""

import re
import unicodedata

# Latin and Greek only, so that a name has a boundary beside Chinese text.
_LETTERS = "A-Za-z0-9À-ÖØ-öø-ÿıĲ-ɏΑ-Ωα-ω"
_MARKUP = re.compile(r"[{}$*`]")
_JOINING_PLUS = re.compile(rf"\+(?=[{_LETTERS}])(?<!\+\+)")
_WIDE_SPACE = re.compile(r"\s{2,}|[^\S ]")
_OTHER_GAP = re.compile(rf"[^{_LETTERS}+]{{2,}}|[^{_LETTERS}+ _./-]")
_WORDS = re.compile(r"[ _./,-]")

_ENDS_LIKE_A_METHOD = re.compile(r"\w{2,}(?:po|rl)|\w*[pgd]po")
_WORDS_THAT_END_SO = (
    "repo typo tempo expo hippo topo hypo campo corpo tipo capo oppo "
    "girl curl perl pearl swirl whirl twirl earl carl karl hurl snarl ctrl"
)
_NO_WORD_BEGINS_SO = re.compile(r"r[^aeiouyh]|[bdfgjqvxz][^aeiouyrlhwn]|k[^aeiouyrlhn]")


def shape(text: str) -> str:
    """The words of `text`, with one character between each two and a space at either end.

    That character is a comma, unless the text has only a space, `-`, `_`, `.` or `/` there.
    """
    text = _MARKUP.sub("", unicodedata.normalize("NFKC", text))
    text = _WIDE_SPACE.sub(" ", _JOINING_PLUS.sub(",", text))
    return f" {_OTHER_GAP.sub(',', text).strip(' _./,-')} "


def fold(shaped: str) -> str:
    """Lower case and spaces alone, with every word where it was."""
    folded = shaped.lower()
    for separator in "_./,-":
        folded = folded.replace(separator, " ")
    return folded


def words(shaped: str) -> list[str]:
    return _WORDS.split(shaped.strip())


def is_no_word(name: str) -> bool:
    """Whether a name is safe in any letter case, as `gspo`, `m2po` and `rloo` are."""
    folded = name.lower()
    if folded in _WORDS_THAT_END_SO.split() or folded.isdigit():
        return False
    if _ENDS_LIKE_A_METHOD.fullmatch(folded) or folded.endswith("+"):
        return True
    return len(folded) >= 4 and bool(_NO_WORD_BEGINS_SO.match(folded) or re.search(r"\d", folded))
