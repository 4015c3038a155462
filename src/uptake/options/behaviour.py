"""Options that show in what Python code does: registries, comparisons and reads of a config."""

import re
from collections.abc import Iterator
from functools import lru_cache

from uptake.domain.code import Option, OptionKind
from uptake.options.declarations import OptionAtRow
from uptake.options.notes import MAX_PROSE_CHARACTERS, comments_above, comments_in, noted
from uptake.options.words import is_algorithmic, is_infrastructure, words

_NAME = r"[A-Za-z][\w+.*-]{0,39}"
_QUOTED = re.compile(rf"""["']({_NAME})["']""")
_OPERAND = rf"""(["']{_NAME}["']|[\[({{]\s*["'][^\])}}]{{0,600}}[\])}}])"""
# Two patterns, so that each starts with a literal that is rare.
_EQUALITY = re.compile(rf"= (?<= [=!]= ){_OPERAND}")
_MEMBERSHIP = re.compile(rf"in (?<= in ){_OPERAND}")
_STEP = r"""\.(?!get\()\w+|\[["']\w+["']\]|\.get\(\s*["']\w+["'](?:, [^()\n]{0,40})?\)?"""
_COMPARED = re.compile(rf"(?<![\w.])(\w+(?:{_STEP})*)(?:\.lower\(\))?(?: not)?$")
# Each of cfg, config and args has a g, and a pattern that starts with a literal is quicker.
_HOLDER = r"g(?:(?<=cfg)|(?<=config)|(?<=arg)s)"
_READ = re.compile(rf"""{_HOLDER}((?:{_STEP})+|, ["']\w+["'])(\()?""")
_HOOK = re.compile(r"^ {8}(\w+_fn)[:=]", re.MULTILINE)
_STEP_NAME = re.compile(r"""\.get\(\s*["'](\w+)[^)]*|(?:\.|["'])(\w+)""")
_MATCH = re.compile(r"^ *match ([\w.]+):$|^ *case (.+):", re.MULTILINE)
_REGISTERED = re.compile(
    rf"""register\w{{0,300}}+\(\s*(?:(\w{{1,40}})=)?(?:["']({_NAME})["']|[A-Z]\w+\.(\w+))"""
)
_RECEIVER = re.compile(r"(?<![\w.])[\w.]+$")
_TABLE = re.compile(r" *(?:self\.)?(\w+)(?:: [^=\n]+)? = \{\n([^{}]*+)\}")
_TABLE_ENTRY = re.compile(
    rf"""^[^\S\n]*+["']({_NAME})["']: (\[?["']?[A-Za-z_][\w.]*)["']?[,\]]""", re.M
)
_TABLE_ITEM = re.compile(rf"""^(\w+)\[["']({_NAME})["']\] = ([A-Za-z_][\w.]*)$""", re.MULTILINE)
_CLASS_NAME = re.compile(r"[A-Z]\w*[a-z]\w*")
# From the underscore on, and looking back, since a pattern that starts with a literal is quicker.
_ALLOWED = re.compile(
    r"_(?<=[deDE]_)(?i:(?<=\bsupported_)|(?<=\bvalid_)|(?<=\ballowed_)|(?<=\bavailable_))"
    r"(\w{1,60}?)[sS]?(?:: [^=\n]{1,80})? = ([\[({][^=]{0,1000})"
)
_LISTED = re.compile(rf"""["']({_NAME})["'](?!:)""")
_TABLE_WORDS = {"registry", "map", "mapping", "fns", "funcs", "functions", "classes", "cls"}
_PLURAL_TABLES = {"losses", "algorithms", "estimators", "trainers", "algos", "processors"}
_DEFINITION = re.compile(r"^( *)(?:async )?(def|class) (\w+)", re.MULTILINE)
_DOCSTRING = re.compile(r':\n\s*r?"""(.*?)(?:"""|\n[^\S\n]*+(?:Args|Parameters)\b)', re.DOTALL)
_ALGORITHM_FUNCTION = re.compile(
    r"loss|advantage|reward|penalt|punish|filter|score|_function$|is_weights"
)
_CLOSING = {"[": "]", "(": ")", "{": "}"}
_NOT_SETTINGS = {"__name__", "role", "k", "key", "c", "x", "v", "s", "split", "tag", "status"}
_BRANCH_LINES = 12
_MAX_LOOK_BACK = 1000


class _Code:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._offset = self._row = 0
        self._branch_notes: dict[int, str | None] = {}

    def row(self, offset: int) -> int:
        """Counts on from the last call, as matches come in order."""
        if offset < self._offset:
            self._offset = self._row = 0
        self._row += self.text.count("\n", self._offset, offset)
        self._offset = offset
        return self._row

    def line_start(self, offset: int) -> int:
        """Or, on a very long line, as far back as is worth looking."""
        earliest = max(offset - _MAX_LOOK_BACK, 0)
        return self.text.rfind("\n", earliest, offset) + 1 or earliest

    def body(self, row: int) -> list[str]:
        """The first lines of the branch that line `row` opens, if it opens one."""
        if not self.lines[row].lstrip().startswith(("if ", "elif ", "case ")):
            return []
        depth, body = _indent(self.lines[row]), []
        for line in filter(None, self.lines[row + 1 : row + 1 + _BRANCH_LINES]):
            if not line[: depth + 1].isspace():
                break
            body.append(line.lstrip())
        return body

    def branch_note(self, row: int) -> str | None:
        """The comments on a branch; None where all that the branch does is to refuse."""
        if row not in self._branch_notes:
            self._branch_notes[row] = self._branch_note(row)
        return self._branch_notes[row]

    def _branch_note(self, row: int) -> str | None:
        if not (body := self.body(row)):
            return ""
        if next((line for line in body if not line.startswith("#")), "").startswith("raise "):
            return None
        inside = comments_in("\n".join(body))
        return f"{comments_above(self.lines, row)} {inside}".strip()[:MAX_PROSE_CHARACTERS]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def behaviour_options(piece: bytes) -> Iterator[OptionAtRow]:
    code = _Code(piece.decode(errors="replace"))
    yield from _definitions(code)
    yield from _comparisons(code)
    yield from _reads(code)
    if " = {\n" in code.text:
        yield from _tables(code)
    if code.text.startswith(("    def train(", "    def fit(")):
        yield from _hooks(code)
    yield from _allowed_values(code)
    if "     case " in code.text:
        yield from _cases(code)


def _definitions(code: _Code) -> Iterator[OptionAtRow]:
    definition = _DEFINITION.search(code.text)
    is_function = definition is not None and not definition[1] and definition[2] == "def"
    registered = list(_REGISTERED.finditer(code.text)) if "register" in code.text else []
    name = definition[3] if definition else ""
    offered = is_function and not name.startswith("_") and _ALGORITHM_FUNCTION.search(name)
    if not registered and not offered:
        return
    docstring = _DOCSTRING.search(code.text)
    note = docstring[1] if docstring else ""
    if definition and offered:
        row = code.row(definition.start())
        beside = f"{note} {comments_above(code.lines, row)}".strip()
        yield row, noted(Option(OptionKind.FUNCTION, value=name), beside)
    described = f"{note} {comments_in(code.text)}" if registered else ""
    for found in registered:
        line = code.text[code.line_start(found.start()) : found.start()]
        receiver = _RECEIVER.search(line[-80:])
        registry = (receiver[0] if receiver else "") + found[0].partition("(")[0]
        if registry.endswith(("register_buffer", "register_parameter")):
            continue
        decorates = line.lstrip().startswith("@")
        # In `register(trainer_type="dpo")`, the keyword is the key that a user sets.
        key = found[1] if "_" in (found[1] or "") else registry
        entry = Option(
            OptionKind.ENTRY, key, found[2] or found[3].lower(), name if decorates else ""
        )
        yield code.row(found.start()), noted(entry, described if decorates else "")


def _comparisons(code: _Code) -> Iterator[OptionAtRow]:
    equalities = ((found.start() - 2, found[1]) for found in _EQUALITY.finditer(code.text))
    memberships = ((found.start() - 1, found[1]) for found in _MEMBERSHIP.finditer(code.text))
    for start, operand in sorted([*equalities, *memberships]):
        before = code.text[max(code.line_start(start), start - 160) : start]
        if compared := _compared_in(before):
            row = code.row(start)
            negated = code.text.startswith(" !=", start) or before.endswith(" not")
            if negated or code.branch_note(row) is not None:
                yield from _branches(code, row, compared, _QUOTED.findall(operand))


@lru_cache(maxsize=1 << 15)
def _compared_in(before: str) -> str | None:
    """The expression at the end of the start of a line."""
    compared = _COMPARED.search(before)
    is_code = "#" not in before and not re.search(r"\bfor [\w, ]+$", before)
    return compared[1] if compared and is_code else None


def _cases(code: _Code) -> Iterator[OptionAtRow]:
    subject = ""
    for found in _MATCH.finditer(code.text):
        subject = found[1] or subject
        if found[2] and subject:
            yield from _branches(code, code.row(found.start()), subject, _QUOTED.findall(found[2]))


def _branches(code: _Code, row: int, expression: str, values: list[str]) -> Iterator[OptionAtRow]:
    key = _key_in(expression)
    if key in _NOT_SETTINGS or is_infrastructure(key):
        return
    note = (code.branch_note(row) or "") if len(values) == 1 else ""
    for value in values:
        yield row, noted(Option(OptionKind.BRANCH, key, value), note)


@lru_cache(maxsize=1 << 15)
def _key_in(expression: str) -> str:
    steps = _steps(f".{expression}")
    holders = [i for i, step in enumerate(steps[:-1]) if step.endswith(("config", "cfg", "args"))]
    return ".".join(steps[holders[0] + 1 :] if holders else steps).removeprefix("self.")


def _reads(code: _Code) -> Iterator[OptionAtRow]:
    seen = set()
    for found in _READ.finditer(code.text):
        option = _read_of(found[1], bool(found[2]))
        if option and option not in seen:
            row = code.row(found.start())
            if (note := code.branch_note(row)) is not None:
                seen.add(option)
                yield row, noted(option, note)


@lru_cache(maxsize=1 << 15)
def _read_of(expression: str, is_called: bool) -> Option | None:
    steps = _steps(expression)
    key = ".".join(steps[:-1] if is_called else steps)
    return Option(OptionKind.READ, key) if "_" in key and not is_infrastructure(key) else None


def _hooks(code: _Code) -> Iterator[OptionAtRow]:
    """Functions that a user hands to the training loop."""
    for found in _HOOK.finditer(code.text, 0, code.text.find("\n    )") + 1):
        yield code.row(found.start()), Option(OptionKind.READ, found[1])


def _steps(expression: str) -> list[str]:
    return [got or plain for got, plain in _STEP_NAME.findall(expression)]


def _tables(code: _Code) -> Iterator[OptionAtRow]:
    for opening in re.finditer(r" = \{\n", code.text):
        line_start = code.text.rfind("\n", 0, opening.start()) + 1
        table = _TABLE.match(code.text, line_start, opening.end() + 6000)
        for entry in _TABLE_ENTRY.finditer(table[2]) if table else ():
            if table and _is_registry(table[1], entry[2]):
                row = code.row(table.start(2) + entry.start(1))
                option = Option(OptionKind.ENTRY, table[1], entry[1])
                yield row, noted(option, comments_above(code.lines, row))


def plug_in_options(statement: bytes) -> Iterator[OptionAtRow]:
    """From `table["name"] = SomeClass`, by which a plug-in adds itself."""
    text = statement[:_MAX_LOOK_BACK].decode(errors="replace")
    if (found := _TABLE_ITEM.search(text)) and _is_registry(found[1], found[3]):
        yield (
            text.count("\n", 0, found.start()),
            Option(OptionKind.ENTRY, found[1], found[2], found[3]),
        )


def _allowed_values(code: _Code) -> Iterator[OptionAtRow]:
    """A list that a key is checked against declares its choices, as a `Literal` does."""
    for found in _ALLOWED.finditer(code.text):
        listed = found[2].partition(_CLOSING[found[2][0]])[0]
        if is_algorithmic(key := found[1].lower()):
            row = code.row(found.start())
            yield from ((row, Option(OptionKind.BRANCH, key, v)) for v in _LISTED.findall(listed))


def _is_registry(name: str, member: str) -> bool:
    found = words(name)
    if name.islower() and name.endswith("s") and _CLASS_NAME.fullmatch(member):
        return not is_infrastructure(name)
    is_about_training = is_algorithmic(name) or "trainer" in found
    is_table = not _TABLE_WORDS.isdisjoint(found)
    return (is_table and is_about_training) or not _PLURAL_TABLES.isdisjoint(found[-1:])
