"""Read one version of one file for its options. Nothing in it is ever run."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from uptake.domain.code import Option, OptionKind, Syntax
from uptake.domain.errors import InputError
from uptake.domain.vocabulary import Tier
from uptake.options import pieces
from uptake.options.behaviour import behaviour_options
from uptake.options.citations import citation_options
from uptake.options.configs import parse_config, syntax_of
from uptake.options.declarations import Found, class_options, flag_options, type_alias_options
from uptake.options.notes import comments_above, noted, with_values
from uptake.options.paths import Role, role_of, tier_of
from uptake.options.words import is_infrastructure, mentions_algorithm

# Raise this whenever the same repository would give other facts: all are then read again.
EXTRACTOR_VERSION = 2

_Cache = dict[bytes, list[Found]]
_IMPORTS = (b"import ", b"from ")


def is_read_in_history(path: str) -> bool:
    """Example configs are many and declare nothing, so they are read in whole trees only."""
    role = role_of(path)
    return role is not None and (role is not Role.CONFIG or _holds_defaults(path))


def _holds_defaults(path: str) -> bool:
    return tier_of(path) is not Tier.RECIPE and syntax_of(path) in (Syntax.YAML, Syntax.TOML)


def skipped(reason: str) -> Found:
    return 0, Option(OptionKind.SKIPPED, value=reason)


class OptionReader:
    """Remembers the pieces of each file's last version, which the next mostly repeats."""

    def __init__(self) -> None:
        self._pieces: dict[str, _Cache] = {}

    def read(self, path: str, content: bytes) -> list[Found]:
        """Options with their rows, counted from 0."""
        role = role_of(path)
        if role is Role.DOC or (role is Role.CONFIG and not _holds_defaults(path)):
            return list(citation_options(content))
        if b"\r" in content:
            content = content.replace(b"\r\n", b"\n")
        version = _FileVersion(self._pieces.get(path, {}))
        self._pieces[path] = version.cache
        if role is Role.SOURCE:
            return version.source_options(content)
        syntax = syntax_of(path)
        blocks = pieces.yaml_blocks(content) if syntax is Syntax.YAML else [(0, content)]
        return version.gather(blocks, partial(_default_options, syntax))

    def forget(self, path: str) -> None:
        self._pieces.pop(path, None)


class _FileVersion:
    def __init__(self, previous: _Cache) -> None:
        self._previous = previous
        self.cache: _Cache = {}

    def source_options(self, source: bytes) -> list[Found]:
        statements = pieces.statements(source)
        wanted = (each for each in statements if not each[1].startswith(_IMPORTS))
        return self.gather(wanted, self._statement)

    def gather(
        self, parts: Iterable[tuple[int, bytes]], read: Callable[[bytes], Iterable[Found]]
    ) -> list[Found]:
        found: list[Found] = []
        for offset, piece in parts:
            known = self._previous.get(piece)
            if known is None:
                known = list(read(piece))
            self.cache[piece] = known
            if known:
                found += [(offset + row, option) for row, option in known]
        return found

    def _statement(self, piece: bytes) -> Iterator[Found]:
        if not pieces.is_class(piece):
            yield from _code_options(piece)
            if b"Literal[" in piece or (b"Config" in piece and piece[:1].isupper()):
                yield from type_alias_options(piece)
            if piece.startswith(b"if __name__") or b"\nif __name__" in piece:
                yield 0, Option(OptionKind.ENTRYPOINT)
            return
        outline, methods = pieces.class_parts(piece)
        yield from self.gather([(0, outline)], _outline_options)
        yield from self.gather(methods, _code_options)


def _outline_options(outline: bytes) -> Iterator[Found]:
    yield from citation_options(outline)
    yield from class_options(outline)
    if b"register" in outline or b" = {\n" in outline:
        yield from (each for each in behaviour_options(outline) if each[1].kind is OptionKind.ENTRY)


def _code_options(piece: bytes) -> Iterator[Found]:
    yield from citation_options(piece)
    is_function = piece.startswith((b"def ", b" "))
    if mentions_algorithm(piece if is_function else piece.lower()):
        yield from flag_options(piece)
        yield from behaviour_options(piece)


def _default_options(syntax: Syntax, content: bytes) -> Iterator[Found]:
    yield from citation_options(content)
    if not mentions_algorithm(content):
        return
    text = content.decode(errors="replace")
    try:
        entries = parse_config(text, syntax).entries
    except InputError as error:
        yield skipped(str(error))
        return
    lines = text.split("\n")
    for key, value, line in entries:
        if is_infrastructure(key):
            continue
        row = min(max(line, 1), len(lines)) - 1
        declared = Option(OptionKind.DEFAULT, key, default=value)
        note = comments_above(lines, row)
        if value[:1].isalpha() and value.lower() not in ("true", "false"):
            choices = [] if value.lower() == "null" else [value[:40]]
            yield from ((row, option) for option in with_values(declared, choices, note))
        else:
            yield row, noted(declared, note)
