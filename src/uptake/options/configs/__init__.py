"""Read launch scripts and config files as flat settings. Nothing in them is ever run."""

from uptake.domain.storable import storable
from uptake.domain.vocabulary import Syntax
from uptake.options.configs.entries import Entry, ParsedConfig
from uptake.options.configs.python_calls import parse_calls
from uptake.options.configs.shell import parse_shell
from uptake.options.configs.structured import parse_toml, parse_yaml

__all__ = ["Entry", "ParsedConfig", "parse_config", "syntax_of"]

_PARSERS = {
    Syntax.SHELL: parse_shell,
    Syntax.YAML: parse_yaml,
    Syntax.TOML: parse_toml,
    Syntax.PYTHON: parse_calls,
}
_ENDINGS = {"yaml": Syntax.YAML, "yml": Syntax.YAML, "toml": Syntax.TOML}
_ENDINGS |= {"py": Syntax.PYTHON, "python": Syntax.PYTHON}


def syntax_of(name: str) -> Syntax:
    """By a file's ending or a code block's language."""
    return _ENDINGS.get(name.rpartition(".")[2].lower(), Syntax.SHELL)


def parse_config(text: str, syntax: Syntax) -> ParsedConfig:
    """Raises `InputError` where the text is not of that syntax, or is nested too deeply."""
    return _PARSERS[syntax](storable(text))
