"""Tell the syntax of a config that a user hands over."""

import re

from uptake.domain.vocabulary import Syntax

_ENDINGS = {"sh": Syntax.SHELL, "bash": Syntax.SHELL, "slurm": Syntax.SHELL, "py": Syntax.PYTHON}
_ENDINGS |= {"yaml": Syntax.YAML, "yml": Syntax.YAML, "json": Syntax.YAML, "toml": Syntax.TOML}
# How a line of each syntax begins. The syntax with the most lines wins.
_LINES = {
    Syntax.SHELL: r"[+\"']{0,3}[\w.]++=\S*+(?<!,)(?:\s|$)|--\w|(?:export|set|source|cd) "
    r"|(?:python[\d.]*|ray|srun|sbatch|ssh|docker|torchrun|accelerate|deepspeed|uv|bash) [^=]"
    r"|\w++ \w++ (?:--|\\$)",
    Syntax.YAML: r"[{\"'-]{0,2} ?[\w.-]++[\"']?:(?:\s|$)",
    Syntax.TOML: r"\[{1,2}[\w.\"-]++\]|[\w.-]++ ++= ",
}
_LINE_OF = {syntax: re.compile(rf"^[ \t]*+(?:{line})", re.M) for syntax, line in _LINES.items()}
_SHEBANG = re.compile(r"\s*+#!.*\b(?:ba|z)?sh\b")
_PYTHON = re.compile(r"^(?:from [\w.]++ )?import \w|^[^#\n]*?(?:Config|Trainer)\(", re.MULTILINE)


def guess_syntax(text: str, name: str = "") -> Syntax:
    """By the ending of the file's name, else by the look of its lines."""
    if syntax := _ENDINGS.get(name.rpartition(".")[2].lower()):
        return syntax
    if _SHEBANG.match(text):
        return Syntax.SHELL
    if _PYTHON.search(text):
        return Syntax.PYTHON
    return max(_LINE_OF, key=lambda syntax: len(_LINE_OF[syntax].findall(text)))
