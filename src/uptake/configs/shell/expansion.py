"""Turn a word as typed into the arguments that bash makes of it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from uptake.configs.shell.arithmetic import calculate
from uptake.configs.shell.quoting import end_of
from uptake.configs.shell.text import EMPTY, ShellText
from uptake.configs.shell.variables import ARGUMENTS, Elements, Variables, keys_of

_SPECIAL = re.compile(r"""[\\'"$`]""")
_NAME = re.compile(r"[A-Za-z_]\w*|[\d@*#?$!]", re.ASCII)
_PARAMETER = re.compile(r"([#!](?=[\w@]))?(\w+|[@*#?$!])(?:\[([^\]]*)\])?(:?[-=+?]|##?|%%?|//?|:)?")
_BRACES = re.compile(r"""([^'"$\\`{]*)\{(?:(\d{1,3})\.\.(\d{1,3})|([^'"$\\`{}]*,[^'"$\\`{}]*))\}""")
_ANSI_QUOTE = re.compile(r"\$'((?:[^'\\]|\\.)*+)'", re.DOTALL)
_SPACES = re.compile(r"[ \t\n]+")
_MAX_TRIMMED = 1000


@dataclass
class _Fields:
    done: list[ShellText] = field(default_factory=list)
    parts: list[ShellText] = field(default_factory=list)

    def end(self) -> None:
        if self.parts:
            self.done.append(
                self.parts[0] if len(self.parts) == 1 else ShellText.joined(self.parts)
            )
            self.parts = []

    def add_split(self, text: ShellText) -> None:
        start = 0
        for spaces in _SPACES.finditer(text.chars):
            self.parts += [text[start : spaces.start()]] * (spaces.start() > start)
            self.end()
            start = spaces.end()
        self.parts += [text[start:]] * (start < len(text.chars))


@dataclass
class Expander:
    """In a test, a missing argument is empty, and `${X:-}` is whatever the environment holds."""

    variables: Variables
    output_of: Callable[[ShellText], ShellText | None]
    count_characters: Callable[[int], None]
    is_in_test: bool = False
    splits: bool = True

    def fields(self, word: ShellText) -> list[ShellText]:
        if "{" in word.chars and (braces := _BRACES.match(word.chars)):
            items = braces[4].split(",") if braces[4] else range(int(braces[2]), int(braces[3]) + 1)
            self.count_characters(len(items) * len(word.chars) * 10)
            before, after = word[: braces.end(1)], word[braces.end() :]
            words = (ShellText.joined([before, word.saying(str(item)), after]) for item in items)
            return [text for spelt in words for text in self.fields(spelt)]
        if not _SPECIAL.search(word.chars):
            return [word] * bool(word.chars)
        fields = _Fields()
        self._expand(word, fields, quote="")
        fields.end()
        return fields.done

    def string(self, word: ShellText, quote: str = "") -> ShellText:
        """Unsplit, as in an assignment. `quote` is `<<` for the body of a here-document."""
        fields, splits, self.splits = _Fields(), self.splits, False
        self._expand(word, fields, quote)
        self.splits = splits
        fields.end()
        return ShellText.joined(fields.done, " ")

    def number(self, expression: ShellText) -> int | None:
        def value_of(name: str) -> str | None:
            value = self.variables.get(name)
            return None if value is None else ShellText.joined(value[:1]).chars

        return calculate(self.string(expression).chars, value_of)

    def _expand(
        self, word: ShellText, fields: _Fields, quote: str, is_result: bool = False
    ) -> None:
        chars, position = word.chars, 0
        add_plain = fields.add_split if is_result and self.splits and not quote else None
        while position < len(chars):
            found = _SPECIAL.search(chars, position)
            start = found.start() if found else len(chars)
            if start > position:
                (add_plain or fields.parts.append)(word[position:start])
            position = self._special(word, start, fields, quote) if found else start

    def _special(self, word: ShellText, start: int, fields: _Fields, quote: str) -> int:
        chars = word.chars
        mark, following = chars[start], chars[start + 1 : start + 2]
        if mark == "\\":
            escapes = not quote or following in ("$", "`", "\\", quote)
            if following != "\n":
                fields.parts.append(word[start + escapes : start + 2])
            return start + 2
        if mark == "$" and not quote and (ansi := _ANSI_QUOTE.match(chars, start)):
            text = ansi[1].replace("\\n", "\n").replace("\\t", "\t").replace("\\'", "'")
            fields.parts.append(word.saying(text))
            return ansi.end()
        if mark == "$" and (name := _NAME.match(chars, start + 1)):
            whole = word[start : name.end()]
            self._parameter(whole[1:], whole, fields, quote)
            return name.end()
        is_plain = following not in ("{", "(") if mark == "$" else mark != "`" and bool(quote)
        if is_plain and not (mark == '"' == quote):
            fields.parts.append(word[start : start + 1])
            return start + 1
        end = end_of(chars, start)
        if end is None:
            fields.parts.append(word[start:].hidden())
            return len(chars)
        whole = word[start:end]
        if mark == "'":
            fields.parts.append(whole[1:-1])
        elif mark == '"':
            # "${EMPTY[@]}" gives no argument, where "$EMPTY" gives an empty one.
            fields.parts += [EMPTY] * ("@" not in whole.chars)
            self._expand(whole[1:-1], fields, '"')
        elif whole.chars.startswith("${"):
            self._parameter(whole[2:-1], whole, fields, quote)
        elif whole.chars.startswith("$((") and whole.chars.endswith("))"):
            number = self.number(whole[3:-2])
            fields.parts.append(whole.hidden() if number is None else whole.saying(str(number)))
        else:
            output = self.output_of(whole[1 if mark == "`" else 2 : -1])
            self._add([whole.hidden() if output is None else output], fields, quote)
        return end

    def _add(self, value: Elements, fields: _Fields, quote: str) -> None:
        for index, text in enumerate(value):
            self.count_characters(len(text.chars))
            if index:
                fields.end()
            (fields.add_split if self.splits and not quote else fields.parts.append)(text)

    def _parameter(self, body: ShellText, whole: ShellText, fields: _Fields, quote: str) -> None:
        parts = _PARAMETER.match(body.chars)
        if not parts or parts[1] == "!":
            keys = self._keys(parts[2], whole) if parts and parts[3] in ("@", "*") else None
            self._add([whole.hidden()] if keys is None else keys, fields, quote)
            return
        name, subscript, operator = parts[2], parts[3], parts[4] or ""
        operand, value = body[parts.end() :], self._value(name, subscript, whole)
        is_set = bool(value) and (operator[:1] != ":" or any(text.chars for text in value or ()))
        is_undecided = value is None and not operand.chars.strip("\"'") and self.is_in_test
        if parts[1] and value is not None:
            size = len(value) if subscript in ("@", "*") else len(ShellText.joined(value).chars)
            is_known = all(text.is_known or subscript for text in value)
            value = [whole.saying(str(size))] if is_known else None
        elif operator[-1:] in ("-", "=") and not is_set and not is_undecided:
            if operator[-1] == "=":
                self.variables.set(name, [[self.string(operand, quote)]])
            self._expand(operand, fields, quote, is_result=True)
            return
        elif operator[-1:] == "+" and not (value is None and self.is_in_test):
            if value is None:
                # The environment decides, so the command is read both ways.
                self.variables.choices_met = max(self.variables.choices_met, 2)
                is_set = self.variables.choice > 0
            self._expand(operand if is_set else EMPTY, fields, quote, is_result=True)
            return
        elif value is not None and operator == ":":
            value = self._sliced(value, operand, name == ARGUMENTS, subscript in ("@", "*"))
        elif value and operator[-1:] not in ("-", "=", "?") and (operator or operand.chars):
            value = self._edited(value, operator, operand)
        if value and "*" in (name, subscript):
            value = [ShellText.joined(value, " ")]
        self._add([whole.hidden()] if value is None else value, fields, quote)

    def _keys(self, name: str, whole: ShellText) -> Elements | None:
        keys, value = self.variables.get(keys_of(name)), self.variables.get(name)
        if keys is None and value is not None and all(text.is_known for text in value):
            return [whole.saying(str(index)) for index in range(len(value))]
        return keys

    def _value(self, name: str, subscript: str | None, whole: ShellText) -> Elements | None:
        if name in ("@", "*", "#") or (name.isdecimal() and name != "0"):
            arguments = self.variables.get(ARGUMENTS)
            if arguments is None and not self.is_in_test:
                return None
            given = arguments or []
            if name == "#":
                return [whole.saying(str(len(given)))]
            return given[int(name[:9]) - 1 :][:1] if name.isdecimal() else given
        value = self.variables.get("0" if name == "BASH_SOURCE" else name)
        if value is None or subscript in ("@", "*"):
            return value
        if subscript and (keys := self.variables.get(keys_of(name))) is not None:
            self.count_characters(len(keys))
            key = self.string(whole.saying(subscript))
            found = [v for k, v in zip(keys, value, strict=False) if k.chars == key.chars]
            return found if found or all(part.is_known for part in (key, *keys)) else None
        index = self.number(whole.saying(subscript)) if subscript else 0
        is_lost = index is None or (index != 0 and not all(text.is_known for text in value))
        return None if is_lost else value[index:][:1]

    def _sliced(
        self, value: Elements, bounds: ShellText, from_one: bool, is_list: bool
    ) -> Elements | None:
        numbers = [self.number(bounds.saying(bound)) for bound in bounds.chars.split(":")]
        if None in numbers:
            return None
        start, length = (numbers[0] or 0) - from_one, numbers[1] if numbers[1:] else None
        if from_one or is_list:
            return value[start:][:length]
        return (
            [text[start:][:length] for text in value] if ShellText.joined(value).is_known else None
        )

    def _edited(self, value: Elements, operator: str, operand: ShellText) -> Elements | None:
        pattern, text = self.string(operand).chars, ShellText.joined(value, " ")
        shown = text.shown
        if len(shown) > _MAX_TRIMMED:
            return None
        if not operator:
            result = {",,": shown.lower(), "^^": shown.upper()}.get(pattern)
        elif operator[0] == "/":
            old, _, new = pattern.partition("/")
            is_plain = old and not re.search(r"[*?\[#%]", old)
            result = shown.replace(old, new, -1 if operator == "//" else 1) if is_plain else None
        else:
            cuts = range(len(shown) + 1)[:: 1 if operator in ("#", "%%") else -1]
            halves = ((shown[:cut], shown[cut:])[:: 1 if "#" in operator else -1] for cut in cuts)
            result = next((kept for cut, kept in halves if fnmatchcase(cut, pattern)), shown)
        if result is None:
            return None
        return [text.saying(result) if text.is_known else text.saying(result).hidden()]
