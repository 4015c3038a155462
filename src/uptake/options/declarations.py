"""Options that Python code declares: config fields, enums, named Literals and argparse flags.

tree-sitter reads syntax newer than the running Python's, and goes on after an error.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from uptake.domain.code import Option, OptionKind
from uptake.options.notes import (
    MAX_PROSE_CHARACTERS,
    comments_above,
    comments_in,
    noted,
    with_values,
)

OptionAtRow = tuple[int, Option]

_LANGUAGE = Language(tree_sitter_python.language())
_CONFIG_NAME = re.compile(r"Config|Arguments|Args|Settings|[Pp]aram(?:eter)?s|Options|Cfg")
_ALGORITHM_CLASS = re.compile(
    r"(Trainer|Learner|Loss|LossFn|Estimator|Algorithm|Controller|Advantage|Fn|Reward|Manager"
    r"|Filter|Callback|Penalty|Actor|Pipeline|Replay|Scheduler|Plugin|Sampler)$"
)
_HEADING = re.compile(rb"^class [^:]*", re.MULTILINE)
_OF_INTEREST = re.compile(
    rf"{_CONFIG_NAME.pattern}|BaseModel|Enum|{_ALGORITHM_CLASS.pattern.rstrip('$')}"
)
_LITERAL = re.compile(r"Literal\[([^\]]*+)(\])?")
_CHOICES = re.compile(r"""choices["']?\s*[=:]\s*[\[({]([^\])}]*)""")
_VALUE = re.compile(r"""["']([\w+.*-]{1,40})["']""")
_STRING = re.compile(
    r'''"""(.*?)"""|"(?<!\\")((?:[^"\\\n]|\\.)*+)"|'(?<!\\')((?:[^'\\\n]|\\.)*+)\'''', re.DOTALL
)
_ARGUMENT_DOC = re.compile(r"^( +)([a-z]\w*)(?: \(.*)?:.*(?:\n++\1 ++\S.*)*", re.MULTILINE)
_SECTION = re.compile(r"\n[^\S\n]*+(?:Args|Attributes|Parameters)\b")
_SCALARS = {"string", "integer", "float", "true", "false", "none", "unary_operator"}
_ADD_ARGUMENT = re.compile(rb"\.add_argument\(")
_MAX_CALL_BYTES = 6000
_MAX_FIELD_CHARACTERS = 20_000
_MAX_TYPE_CHARACTERS = 1000
# At each comment or line that is only a backslash, tree-sitter scans all such that follow it.
_BACKSLASH_RUN = re.compile(rb"\\\s++(?:\\\s++){50,}+")
_COMMENT_RUN = re.compile(rb"(#.*+)((?:[\s\\]*+#.*+)*+)")
_MAX_COMMENTS_PARSED = 50


def class_options(outline: bytes) -> Iterator[OptionAtRow]:
    """From a class without its methods."""
    heading = _HEADING.search(outline)
    if not heading or not _OF_INTEREST.search(heading[0].decode(errors="replace")):
        return
    node = next(iter(_children(_parse(outline), "class_definition", "decorated_definition")), None)
    decorated = node is not None and node.type == "decorated_definition"
    if node is not None and decorated:
        node = node.child_by_field_name("definition")
    if node is None or (body := node.child_by_field_name("body")) is None:
        return
    name, bases = _field(node, "name"), _field(node, "superclasses").strip("()")
    members = body.named_children
    docstring = _docstring(members[0]) if members else ""
    lines = outline.decode(errors="replace").split("\n")
    is_config = bool(_CONFIG_NAME.search(name) or "BaseModel" in bases or "Config" in bases)
    if is_config or _ALGORITHM_CLASS.search(name):
        declared = Option(
            OptionKind.CLASS, value=name, type=" ".join(bases.split())[:_MAX_TYPE_CHARACTERS]
        )
        summary = _SECTION.split(docstring, maxsplit=1)[0]
        row = node.start_point.row
        # A plug-in often cites its paper in a comment above or just under its heading.
        below = "\n".join(takewhile(lambda line: line.lstrip().startswith("#"), lines[row + 1 :]))
        comments = "" if is_config else f"{comments_above(lines, row)} {comments_in(below)}"
        yield row, noted(declared, f"{summary} {comments}".strip())
    if is_config or "Enum" in bases:
        read = _enum_member if "Enum" in bases else _config_field
        documented = {found[2]: found[0] for found in _ARGUMENT_DOC.finditer(docstring)}
        for member, after in zip(members, [*members[1:], None], strict=False):
            assignment = member.named_child(0) if member.type == "expression_statement" else None
            if assignment is None or assignment.type != "assignment":
                continue
            row = member.start_point.row
            beside = documented.get(_field(assignment, "left"), "")[:MAX_PROSE_CHARACTERS]
            note = f"{beside} {comments_above(lines, row)} {_docstring(after)}"
            for option in read(name, _text(assignment)[:_MAX_FIELD_CHARACTERS], note.strip()):
                yield row, option


def _enum_member(owner: str, statement: str, note: str) -> tuple[Option, ...]:
    name, _, right = statement.partition("=")
    value = _VALUE.search(right)
    member = value[1] if value else name.strip().lower()
    return (noted(Option(OptionKind.MEMBER, owner, member), note),)


# Room for every field of a large framework: a cache just too small for them all keeps none.
@lru_cache(maxsize=1 << 16)
def _config_field(owner: str, statement: str, note: str) -> tuple[Option, ...]:
    assignment = _first(_parse(statement.encode()), "assignment")
    if assignment is None or (name := _field(assignment, "left")).startswith("_"):
        return ()
    annotation = _field(assignment, "type")
    right = assignment.child_by_field_name("right")
    arguments = _arguments(right)
    default = _scalar(arguments.get("default") or arguments.get("0") or right)
    if not annotation or not name.isidentifier():
        return ()
    choices = _VALUE.findall(" ".join(_literals(annotation) + _CHOICES.findall(statement)))
    if default and _VALUE.fullmatch(f"'{default}'") and "str" in annotation and default != "None":
        choices.append(default)
    kind = _STRING.sub("", annotation).partition("Field(")[0] if "[" in annotation else annotation
    key = Option(OptionKind.FIELD, name, "", owner, default, " ".join(kind.split())[:200])
    # The docstring's entry, where there is one, repeats the help text and adds the links.
    prose = note if len(note) > 200 else f"{note} {_prose(statement)}"
    return tuple(with_values(key, choices, prose.strip()))


def type_alias_options(statement: bytes) -> Iterator[OptionAtRow]:
    """From `Name = Literal[...]` or `Name = A | B`, in any of their spellings."""
    found = re.search(
        r"^(?:type )?([A-Z]\w*)\s*(?::\s*\w+\s*)?=\s*(.*)",
        statement[:_MAX_CALL_BYTES].decode(errors="replace"),
        re.DOTALL | re.MULTILINE,
    )
    if not found:
        return
    name, right = found.groups()
    for value in _VALUE.findall(" ".join(_literals(right))):
        yield 0, Option(OptionKind.MEMBER, name, value)
    if members := re.findall(r"\b\w+Config\b", right):
        yield 0, Option(OptionKind.TYPE_ALIAS, name, type=" | ".join(members))


def flag_options(code: bytes) -> Iterator[OptionAtRow]:
    """From every `add_argument` call."""
    starts = [found.start() for found in _ADD_ARGUMENT.finditer(code)]
    if not starts:
        return
    lines = code.decode(errors="replace").split("\n")
    row, counted = 0, 0
    for start, end in zip(starts, [*starts[1:], len(code)], strict=True):
        row += code.count(b"\n", counted, start)
        counted = start
        call = code[start : min(end, start + _MAX_CALL_BYTES)]
        for option in _flag(call, comments_above(lines, row)):
            yield row, option


@lru_cache(maxsize=8192)
def _flag(code: bytes, comment: str) -> tuple[Option, ...]:
    call = _first(_parse(b"parser" + code), "call")
    arguments = _arguments(call)
    names = [_scalar(arguments.get(position)) or "" for position in "012"]
    name = next((name for name in names if name.startswith("--")), None)
    if call is None or name is None:
        return ()
    default = _scalar(arguments.get("default"))
    action = _text(arguments.get("action"))
    kind = "switch" if "store_" in action or "Boolean" in action else _text(arguments.get("type"))
    choices = _VALUE.findall(_text(arguments.get("choices")))
    # `owner` is the attribute that the flag fills, where that is not its own name.
    destination = _scalar(arguments.get("dest")) or ""
    key = Option(OptionKind.FLAG, name, "", destination, default, kind[:60])
    return tuple(with_values(key, choices, f"{comment} {_prose(_text(call))}".strip()))


def _literals(annotation: str) -> list[str]:
    return [values for values, is_closed in _LITERAL.findall(annotation) if is_closed]


def _parse(code: bytes) -> Node:
    if code.count(b"#") > _MAX_COMMENTS_PARSED:
        code = _COMMENT_RUN.sub(_thinned, code)
    code = _BACKSLASH_RUN.sub(lambda run: run[0].replace(b"\\", b""), code)
    return Parser(_LANGUAGE).parse(code).root_node


def _thinned(comments: re.Match[bytes]) -> bytes:
    """A long run of comments as its first, and blank lines. Notes are not taken from the tree."""
    rows = comments[2].count(b"\n")
    is_long = rows > _MAX_COMMENTS_PARSED and comments[2].count(b"#") > _MAX_COMMENTS_PARSED
    return comments[1] + b"\n" * rows if is_long else comments[0]


def _children(node: Node, *types: str) -> list[Node]:
    return [child for child in node.named_children if child.type in types]


def _first(node: Node | None, wanted: str) -> Node | None:
    while node is not None and node.type != wanted:
        node = node.named_child(0) if node.named_child_count else None
    return node


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _field(node: Node, name: str) -> str:
    return _text(node.child_by_field_name(name))


def _docstring(node: Node | None) -> str:
    is_statement = node is not None and node.type == "expression_statement"
    text = _text(node) if is_statement else ""
    return text.lstrip("r").strip("\"'") if text.startswith(('"', "'", 'r"')) else ""


def _arguments(call: Node | None) -> dict[str, Node | None]:
    """By keyword, or by position as a string."""
    if call is not None and call.type == "parenthesized_expression":
        call = call.named_child(0)
    listed = call.child_by_field_name("arguments") if call and call.type == "call" else None
    given = [child for child in listed.named_children if child.type != "comment"] if listed else []
    return {
        _field(argument, "name") if argument.type == "keyword_argument" else str(position): (
            argument.child_by_field_name("value")
            if argument.type == "keyword_argument"
            else argument
        )
        for position, argument in enumerate(given)
    }


def _scalar(node: Node | None) -> str | None:
    if node is not None and node.type == "attribute":
        member = _field(node, "attribute")
        return member.lower() if _field(node, "object")[:1].isupper() else None
    return _text(node).strip("\"'")[:200] if node and node.type in _SCALARS else None


def _prose(code: str) -> str:
    strings = ("".join(groups) for groups in _STRING.findall(code))
    return "".join(text for text in strings if " " in text or "://" in text).replace("\\n", " ")
