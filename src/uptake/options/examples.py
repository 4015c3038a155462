"""The settings that a framework's own scripts, configs and docs use."""

import re
from collections.abc import Iterator

from uptake.configs.records import MAX_KEY_CHARACTERS
from uptake.configs.scanning import parse_config, syntax_of
from uptake.domain.arxiv_ids import cited_ids
from uptake.domain.code import ConfigSpan
from uptake.domain.errors import InputError
from uptake.domain.vocabulary import Syntax
from uptake.options.paths import Role, role_of
from uptake.options.words import is_infrastructure, mentions_algorithm

_BLOCK_OR_HEADING = re.compile(r"^ *+```(\w*+).*+\n((?:.*+\n)*?) *+```|^#{1,3} ", re.MULTILINE)
_LANGUAGES = {"", "bash", "sh", "shell", "yaml", "yml", "toml", "python", "py"}
_MAX_VALUE_CHARACTERS = 120
MAX_CODE_BLOCKS = 1000


def read_examples(path: str, content: bytes) -> list[ConfigSpan]:
    role = role_of(path)
    if role is Role.SOURCE or not mentions_algorithm(content):
        return []
    if role is Role.DOC and too_many_blocks(content):
        return []
    text = content.decode(errors="replace")
    if role is Role.CONFIG:
        found = [_example(path, 1, text, syntax_of(path), "")]
    else:
        found = list(_code_blocks(path, text))
    return [example for example in found if example.settings]


def too_many_blocks(document: bytes) -> str | None:
    """Why a document's examples are not read, if they are not."""
    if document.count(b"```") > 2 * MAX_CODE_BLOCKS:
        return f"it has more than {MAX_CODE_BLOCKS:,} code blocks"
    return None


def _code_blocks(path: str, text: str) -> Iterator[ConfigSpan]:
    section, line, counted = 0, 1, 0
    for found in _BLOCK_OR_HEADING.finditer(text):
        if found[2] is None:
            section = found.start()
        elif found[1] in _LANGUAGES and mentions_algorithm(found[2].encode()):
            line += text.count("\n", counted, found.start())
            counted = found.start()
            lead = text[max(section, found.start() - 3000) : found.start()]
            yield _example(path, line, found[2], syntax_of(found[1]), lead)


def _example(path: str, line: int, text: str, syntax: Syntax, lead: str) -> ConfigSpan:
    try:
        entries = parse_config(text, syntax).entries
    except InputError:
        # Templates and excerpts are often not valid by themselves, and declare nothing.
        entries = []
    settings = {
        key: value
        for key, value, _ in entries
        if len(key) <= MAX_KEY_CHARACTERS and len(value) <= _MAX_VALUE_CHARACTERS
        if "/" not in value and not is_infrastructure(key)
    }
    return ConfigSpan(path, line, syntax, settings, cited_ids(lead) if settings else [])
