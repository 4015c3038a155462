"""Read one version of one file for its options. Nothing in it is ever run."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from uptake.configs.scanning import parse_config, syntax_of
from uptake.domain.code import Option, OptionKind
from uptake.domain.errors import InputError
from uptake.domain.vocabulary import Syntax, Tier
from uptake.options import pieces
from uptake.options.behaviour import behaviour_options, plug_in_options
from uptake.options.citations import citation_options
from uptake.options.declarations import OptionAtRow, class_options, flag_options, type_alias_options
from uptake.options.examples import too_many_blocks
from uptake.options.nesting import source_too_deep
from uptake.options.notes import comments_above, noted, with_values
from uptake.options.paths import Role, role_of, tier_of
from uptake.options.words import is_infrastructure, mentions_algorithm

# Raise this whenever the same repository would give other facts: all are then read again.
EXTRACTOR_VERSION = 6
MAX_OPTIONS_IN_A_FILE = 5000
# Names end up in keys of the database, and PostgreSQL indexes about 2,700 bytes.
MAX_NAME_CHARACTERS = 300
MAX_DEFAULT_CHARACTERS = 400

_HEAD_BYTES = 500
_IMPORTS = (b"import ", b"from ")


def is_read_in_history(path: str) -> bool:
    """Example configs are many and declare nothing, so they are read in whole trees only."""
    role = role_of(path)
    return role is not None and (role is not Role.CONFIG or _holds_defaults(path))


def _holds_defaults(path: str) -> bool:
    return tier_of(path) is not Tier.RECIPE and syntax_of(path) in (Syntax.YAML, Syntax.TOML)


def skipped(reason: str) -> OptionAtRow:
    return 0, Option(OptionKind.SKIPPED, value=reason)


_NAME_TOO_LONG = skipped(f"it has an option of more than {MAX_NAME_CHARACTERS} characters")


class OptionReader:
    """Remembers each file's last version, which the next mostly repeats."""

    def __init__(self) -> None:
        self._versions: dict[str, _FileVersion] = {}

    def read(self, path: str, content: bytes) -> list[OptionAtRow]:
        """Options with their rows, counted from 0."""
        found = self._read(path, content)
        if len(found) <= MAX_OPTIONS_IN_A_FILE:
            return found
        too_many = skipped(f"it has more than {MAX_OPTIONS_IN_A_FILE:,} options and citations")
        return [*found[:MAX_OPTIONS_IN_A_FILE], too_many]

    def _read(self, path: str, content: bytes) -> list[OptionAtRow]:
        role = role_of(path)
        if role is Role.DOC and (reason := too_many_blocks(content)):
            return [skipped(reason), *_taken(citation_options(content))]
        if role is Role.DOC or (role is Role.CONFIG and not _holds_defaults(path)):
            return _taken(citation_options(content))
        if b"\0" in content:
            content = content.replace(b"\0", b"")
        if b"\r" in content:
            content = content.replace(b"\r\n", b"\n")
        version = self._versions[path] = _FileVersion(self._versions.get(path))
        if role is Role.SOURCE:
            return version.source_options(content)
        syntax = syntax_of(path)
        blocks = pieces.yaml_blocks(content) if syntax is Syntax.YAML else [(0, content)]
        return version.gather(blocks, lambda block: _taken(_default_options(syntax, block)))

    def forget(self, path: str) -> None:
        self._versions.pop(path, None)


class _FileVersion:
    def __init__(self, previous: "_FileVersion | None") -> None:
        self._known = previous._options if previous else {}
        self._options: dict[bytes, list[OptionAtRow]] = {}
        # The pieces of the file, under the empty name, and of each class in it.
        self._cuts: dict[bytes, list[pieces.Piece]] = previous._cuts if previous else {}

    def source_options(self, source: bytes) -> list[OptionAtRow]:
        statements = self._cut(pieces.STATEMENTS, b"", source)
        return self.gather(pieces.with_offsets(statements), self._statement)

    def gather(
        self, parts: Iterable[tuple[int, bytes]], read: Callable[[bytes], list[OptionAtRow]]
    ) -> list[OptionAtRow]:
        found: list[OptionAtRow] = []
        for offset, piece in parts:
            known = self._known.get(piece)
            if known is None:
                known = read(piece)
            self._options[piece] = known
            if known:
                found += [(offset + row, option) for row, option in known]
                if len(found) > MAX_OPTIONS_IN_A_FILE:
                    break
        return found

    def _cut(self, splitter: pieces.Splitter, name: bytes, source: bytes) -> list[pieces.Piece]:
        self._cuts[name] = splitter.cut(source, self._cuts.get(name, []))
        return self._cuts[name]

    def _statement(self, piece: bytes) -> list[OptionAtRow]:
        if piece.startswith(_IMPORTS):
            return []
        if name := pieces.class_name(piece):
            outline, methods = pieces.outline_and_methods(self._cut(pieces.MEMBERS, name, piece))
            declared = self.gather([(0, outline)], _outline_options)
            return declared + self.gather(methods, _code_options)
        found = _code_options(piece)
        if b"Literal[" in piece or (b"Config" in piece and piece[:1].isupper()):
            found += _taken(type_alias_options(piece))
        if b"] = " in piece[:_HEAD_BYTES]:
            found += _taken(plug_in_options(piece))
        if piece.startswith(b"if __name__") or b"\nif __name__" in piece:
            found.append((0, Option(OptionKind.ENTRYPOINT)))
        return found


def _taken(found: Iterable[OptionAtRow]) -> list[OptionAtRow]:
    """At most one more than a file may have, and no work is done for the rest."""
    taken = list(islice(found, MAX_OPTIONS_IN_A_FILE + 1))
    for index, (_, option) in enumerate(taken):
        length = len(option.key) + len(option.value) + len(option.owner)
        if length > MAX_NAME_CHARACTERS and option.kind is not OptionKind.SKIPPED:
            taken[index] = _NAME_TOO_LONG
    return taken


def _outline_options(outline: bytes) -> list[OptionAtRow]:
    if reason := source_too_deep(outline):
        return [skipped(reason)]
    found = [citation_options(outline), class_options(outline)]
    if b"register" in outline or b" = {\n" in outline:
        found.append(e for e in behaviour_options(outline) if e[1].kind is OptionKind.ENTRY)
    return _taken(chain(*found))


def _code_options(piece: bytes) -> list[OptionAtRow]:
    if reason := source_too_deep(piece):
        return [skipped(reason)]
    found = [citation_options(piece)]
    is_function = piece.startswith((b"def ", b" "))
    if mentions_algorithm(piece if is_function else piece.lower()):
        found += [flag_options(piece), behaviour_options(piece)]
    return _taken(chain(*found))


def _default_options(syntax: Syntax, content: bytes) -> Iterator[OptionAtRow]:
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
        declared = Option(OptionKind.DEFAULT, key, default=value[:MAX_DEFAULT_CHARACTERS])
        note = comments_above(lines, row)
        if value[:1].isalpha() and value.lower() not in ("true", "false"):
            choices = [] if value.lower() == "null" else [value[:40]]
            yield from ((row, option) for option in with_values(declared, choices, note))
        else:
            yield row, noted(declared, note)
