"""Turn the LaTeX and Markdown that authors leave in abstracts into the text that readers see."""

import re
import unicodedata

_GREEK_NAMES = """
    alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma
    tau upsilon phi chi psi omega"""
_GREEK = {
    name: unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")
    for lower in _GREEK_NAMES.split()
    for name, case in ((lower, "SMALL"), (lower.title(), "CAPITAL"))
}
_SPELLED_OUT = str.maketrans({letter: name for name, letter in _GREEK.items()})
_SYMBOLS = _GREEK | {
    "varepsilon": "ε", "varphi": "φ", "infty": "∞", "times": "×", "star": "*", "ast": "*",
    "ell": "l", "nabla": "∇", "sharp": "#", "textendash": "-", "textemdash": " -- ",
}  # fmt: skip

_MARKDOWN = re.compile(r"(?<![*^{])(\*{2,3})(?=\w)([^*]{1,120})\1|(?<![\w*^{$])\*(\w[^*]{0,120})\*")
_HTML = re.compile(r"</?(?:u|b|i|em|strong|sup|sub)>")
_DROPPED_ARGUMENT = re.compile(r"~?\\(?:cite[a-z]*|(?:text)?color|href|footnote)\s*\{[^{}]*\}")
_SWITCH = re.compile(r"\\(?:bf|it|em|sc|tt|rm|sf|bfseries|itshape|scshape)(?![A-Za-z])\s*")
_COMMAND = re.compile(r"\\([A-Za-z]+)(\s*\{(?!\}))?")
_ESCAPE = re.compile(r"\\[()\[\]'`^\"!]|\\(?=[%&#_])")
_MATH = re.compile(r"(?<!\\)\$([^$]{1,200})\$")
_PLAIN = str.maketrans(
    dict.fromkeys("{}$^") | dict.fromkeys("“”", '"') | dict.fromkeys("‐‑–−", "-")
    | {"~": " ", "\\": " ", "—": " -- ", "’": "'", "‘": "'"}
)  # fmt: skip
_NEEDS_WORK = re.compile(r"[\\${*<~`^]")

# Stands for a macro that the author never expanded, so that the next word is not taken for it.
UNKNOWN = "…"


def plain_text(text: str) -> str:
    r"""`$\textbf{D}$ecoupled` gives `Decoupled`, `R$^3$` gives `R3`, and `$\pi$` gives `π`."""
    if text.isascii() and not _NEEDS_WORK.search(text):
        return text
    text = _MARKDOWN.sub(lambda found: found[2] or found[3], _HTML.sub("", text))
    text = _MATH.sub(lambda found: found[1].replace("_", "").strip(), text)
    text = _SWITCH.sub("", _DROPPED_ARGUMENT.sub("", text))
    text = _ESCAPE.sub("", _COMMAND.sub(_expand, text))
    text = text.replace("``", '"').replace("''", '"').replace("`", "").translate(_PLAIN)
    return " ".join(unicodedata.normalize("NFKC", text).replace("...", UNKNOWN).split())


def spell_greek(name: str) -> str:
    """`λ-GRPO` as it is typed in code: `lambda-GRPO`."""
    return name.translate(_SPELLED_OUT)


def _expand(command: re.Match[str]) -> str:
    if command[1] in _SYMBOLS:
        return _SYMBOLS[command[1]]
    return "" if command[2] or command[1] == "xspace" else UNKNOWN
