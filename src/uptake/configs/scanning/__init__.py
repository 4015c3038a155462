"""Every setting that a framework's example mentions, whichever branch it stands in.

A history holds thousands of scripts, and `configs.reading` takes twenty times as long over each.
So shell and Python are only scanned here. YAML and TOML have one parser for both.
"""

from collections.abc import Iterable

from uptake.configs.documents.parsing import parse_toml, parse_yaml
from uptake.configs.documents.tree import DocumentNode, flattened
from uptake.configs.scanning.entries import ParsedConfig, ScannedSetting
from uptake.configs.scanning.python_calls import parse_calls
from uptake.configs.scanning.shell import parse_shell
from uptake.domain.storable import storable
from uptake.domain.vocabulary import Syntax

__all__ = ["ParsedConfig", "ScannedSetting", "parse_config", "syntax_of"]

_ENDINGS = {"yaml": Syntax.YAML, "yml": Syntax.YAML, "toml": Syntax.TOML}
_ENDINGS |= {"py": Syntax.PYTHON, "python": Syntax.PYTHON}


def syntax_of(name: str) -> Syntax:
    """By a file's ending or a code block's language."""
    return _ENDINGS.get(name.rpartition(".")[2].lower(), Syntax.SHELL)


def parse_config(text: str, syntax: Syntax) -> ParsedConfig:
    """Raises `InputError` where the text is not of that syntax, or is nested too deeply."""
    text = storable(text)
    match syntax:
        case Syntax.SHELL:
            return parse_shell(text)
        case Syntax.PYTHON:
            return parse_calls(text)
        case Syntax.YAML:
            return _of_documents(parse_yaml(text))
        case Syntax.TOML:
            return _of_documents([parse_toml(text)])


def _of_documents(roots: Iterable[DocumentNode]) -> ParsedConfig:
    settings = (
        setting
        for root in roots
        for setting in flattened(root)
        if setting.value not in ("[]", "{}")
    )
    return ParsedConfig(
        [ScannedSetting(setting.key, setting.value or "null", setting.line) for setting in settings]
    )
