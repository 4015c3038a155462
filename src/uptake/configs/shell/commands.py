"""Carry out one command whose words are expanded: imitate it, follow it, or note it as a run."""

import posixpath
import re
from contextlib import suppress

from uptake.configs.records import IncludeKind
from uptake.configs.shell.arguments import looks_like_a_setting
from uptake.configs.shell.conditions import holds
from uptake.configs.shell.launchers import Launch, launch_of
from uptake.configs.shell.state import ASSIGNMENT, Jump, ShellState, Success
from uptake.configs.shell.text import ShellText
from uptake.configs.shell.trace import ProgramStart
from uptake.configs.shell.variables import ARGUMENTS, Elements

_MAX_CALLS = 20
_MAX_SEQUENCE = 1000


def carry_out(shell: ShellState, words: list[ShellText], stdin: ShellText | None) -> Success:
    if not words:
        return True
    name, arguments = words[0].chars, words[1:]
    operands = [word for word in arguments if not word.chars.startswith("-")]
    if name in shell.functions:
        return _call(shell, name, arguments)
    match name:
        case ":" | "true" | "false":
            return name != "false"
        case "test":
            return holds(arguments) if shell.trace.decides else None
        case "exit" | "return" | "break" | "continue":
            # A script that gives up before it starts anything lacks what its user would give it.
            if name != "exit" or shell.trace.undecided_branches or _has_started(shell):
                raise Jump(name)
        case "cd" | "pushd" if operands:
            shell.directory = _path(shell, operands[0])
        case "set":
            _set(shell, arguments)
        case "shift":
            if (given := shell.variables.get(ARGUMENTS)) is not None:
                count = shell.expander().number(operands[0]) if operands else 1
                shell.variables.set(ARGUMENTS, [given[count or 1 :]])
        case "read" | "mapfile" | "readarray":
            _read(shell, words, stdin)
            return None
        case "let" | "printf" if name == "let" or arguments[:1] != operands[:1]:
            # `let n=2` and `printf -v n`: the old value of `n` no longer holds.
            for word in operands[:1]:
                shell.variables.set(re.split(r"\W", word.chars)[0], [[word.hidden()]])
        case "eval":
            return shell.run_text(ShellText.joined(arguments, " "))
        case "source" | "." if arguments:
            _run_file(shell, arguments[0], arguments[1:] or None)
        case "echo" | "printf" | "cat" | "pwd" | "dirname" | "basename" | "realpath" | "readlink":
            shell.output.append(_printed(shell, words, operands, stdin))
        case "seq":
            shell.output.append(_sequence(shell, arguments))
        case _:
            shell.output.append(None)
            if looks_like_a_setting(words[0]):
                shell.trace.strays.append(words)
            else:
                _launch(shell, launch_of(words), stdin)
            return None
    return True


def _has_started(shell: ShellState) -> bool:
    certain = (run for run in shell.trace.runs if not run.is_conditional)
    return any(looks_like_a_setting(word) for run in certain for word in run.arguments)


def _call(shell: ShellState, name: str, arguments: list[ShellText]) -> Success:
    if len(shell.frames) >= _MAX_CALLS:
        return None
    shell.frames.append({ARGUMENTS: shell.variables.alternatives.get(ARGUMENTS)})
    shell.variables.set(ARGUMENTS, [arguments])
    try:
        shell.call(name)
    except Jump as jump:
        if jump.args == ("exit",):
            raise
    finally:
        shell.restore(shell.frames.pop())
    # An early `return` in a branch that we could not decide may have given any status.
    return None


def _set(shell: ShellState, arguments: list[ShellText]) -> None:
    first = arguments[0].chars if arguments else ""
    if first == "--":
        shell.variables.set(ARGUMENTS, [arguments[1:]])
    elif re.fullmatch(r"[-+][a-z]*a[a-z]*", first):
        shell.exports_all = first[0] == "-"


def _read(shell: ShellState, words: list[ShellText], stdin: ShellText | None) -> None:
    options = "".join(word.chars for word in words if word.chars.startswith("-"))
    names = [word for word in words[1:] if word.chars.isidentifier()]
    for name in names:
        value: Elements = [name.saying(f"${name.chars}").hidden()]
        if stdin and len(names) == 1 and "a" in options:
            value = [
                stdin[found.start() : found.end()] for found in re.finditer(r"\S+", stdin.chars)
            ]
        elif stdin and len(names) == 1 and "d" in options:
            value = [stdin[: len(stdin.chars.rstrip())]]
        shell.variables.set(name.chars, [value])


def _path(shell: ShellState, word: ShellText) -> str:
    """Paths that we work out start from the directory that the command line is run in."""
    is_whole = not word[:1].is_known
    return posixpath.normpath(
        word.shown if is_whole else posixpath.join(shell.directory, word.shown)
    )


def _printed(
    shell: ShellState, words: list[ShellText], operands: list[ShellText], stdin: ShellText | None
) -> ShellText | None:
    name, arguments = words[0], words[1:]
    if name.chars == "echo":
        has_option = bool(arguments) and arguments[0].chars in ("-n", "-e")
        return ShellText.joined([ShellText.joined(arguments[has_option:], " "), name.saying("\n")])
    if name.chars == "printf":
        ending = re.fullmatch(r"%[sq]( |\\n|)", arguments[0].chars) if arguments else None
        return ending and ShellText.joined(arguments[1:], ending[1].replace("\\n", "\n"))
    if name.chars == "cat":
        return None if operands else stdin
    if name.chars == "pwd":
        return name.saying(shell.directory).hidden()
    if not operands:
        return None
    path = operands[0].shown.rstrip("/")
    if name.chars == "basename":
        result = posixpath.basename(path).removesuffix(operands[-1].chars if operands[1:] else "")
    elif name.chars == "dirname":
        is_above = posixpath.basename(path) in (".", "..")
        result = posixpath.normpath(f"{path}/..") if is_above else posixpath.dirname(path) or "."
    else:
        return name.saying(_path(shell, operands[0])).hidden()
    return name.saying(result) if operands[0].is_known else name.saying(result).hidden()


def _sequence(shell: ShellState, arguments: list[ShellText]) -> ShellText | None:
    match [shell.expander().number(word) for word in arguments]:
        case [int(first), *steps, int(last)] if last - first < _MAX_SEQUENCE:
            numbers = range(first, last + 1, (steps[0] if steps else 1) or 1)
            return arguments[0].saying("\n".join(map(str, numbers)))
    return None


def _launch(shell: ShellState, launch: Launch, stdin: ShellText | None) -> None:
    trace = shell.trace
    trace.exported |= shell.variables.exported
    code = stdin if launch.reads_code_from_input else launch.code
    if code or launch.script:
        child = shell.subshell(shell.variables.inherited())
        for word in launch.environment:
            if parts := ASSIGNMENT.match(word.chars):
                child.variables.set(parts[1], [[word[parts.end() :]]])
                child.variables.exported |= {parts[1]}
        child.variables.set(ARGUMENTS, [launch.arguments])
        with suppress(Jump):
            if code:
                child.run_text(code)
            if not launch.script or _run_file(child, launch.script, None):
                return
    if launch.programs or launch.arguments:
        is_conditional = trace.undecided_branches > 0
        trace.runs.append(
            ProgramStart(launch.programs, launch.arguments, is_conditional, shell.directory)
        )


def _run_file(shell: ShellState, name: ShellText, arguments: list[ShellText] | None) -> bool:
    """Says whether the file could be opened."""
    file, line = name.origin
    if name.shown.endswith(("activate", "conda.sh", "bashrc", "profile", "set_env.sh")):
        return False
    files = shell.trace.files
    with files.including(IncludeKind.SCRIPT, name.shown, line, file, shell.directory) as opened:
        if not opened:
            return False
        hidden = {key: shell.variables.alternatives.get(key) for key in ("0", ARGUMENTS)}
        shell.variables.set("0", [[name.saying(opened.path).hidden()]])
        if arguments:
            shell.variables.set(ARGUMENTS, [arguments])
        with suppress(Jump):
            shell.run_text(ShellText.of_file(opened.text, opened.path, opened.first_line))
        shell.restore(hidden)
    return True
