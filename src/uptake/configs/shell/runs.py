"""Read a script: which of the programs that it starts trains, and what reaches each."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from uptake.configs.files import Files
from uptake.configs.records import Gap, GapKind, GivenSetting, Program, ProgramKind, Reading
from uptake.configs.shell.arguments import looks_like_a_setting, read_arguments
from uptake.configs.shell.interpreter import Shell
from uptake.configs.shell.launchers import starts_python
from uptake.configs.shell.quoting import split_words
from uptake.configs.shell.state import Jump
from uptake.configs.shell.text import ShellText
from uptake.configs.shell.trace import ProgramStart, Trace
from uptake.domain.errors import LimitError
from uptake.domain.toml import TOO_DEEP
from uptake.domain.vocabulary import Syntax

_HELPER = re.compile(
    r"serve|launch_|router|preprocess|prepare|convert|merge|download|export|check_|dump|\brollout$"
    r"|infer|deploy|eval|dataset|plot"
)
_TRAINING = re.compile(r"train|main|po\b|po_|\brl|_rl|pipeline")
_REFERENCE = re.compile(r"\$\{?[#!]?(\w+)")


def read_shell(
    code: ShellText, files: Files, environment: Sequence[tuple[str, ShellText]] = ()
) -> Reading:
    trace = _traced(code, Trace(files), environment)
    if not any(_is_training(run) for run in trace.runs) and re.search(
        r"\b(?:if|case)\b", code.chars
    ):
        undecided = _traced(code, Trace(files, decides=False), environment)
        trace = undecided if any(map(_is_training, undecided.runs)) else trace
    reading = training_run_of(list(_readings(trace)))
    lost = [read_arguments(words)[0] for words in (*trace.strays, *_unused(trace, code))]
    if reading.programs or reading.settings:
        passed = {(setting.key, setting.value) for setting in reading.settings}
        for settings in lost:
            unpassed = [
                setting for setting in settings if (setting.key, setting.value) not in passed
            ]
            reading.never_passed += unpassed
            for first in unpassed[:1]:
                reading.gaps.append(Gap(GapKind.NEVER_PASSED, first.text, first.line, first.file))
    else:
        # An excerpt: settings with no program before them.
        reading.settings = sorted(
            (setting for group in lost for setting in group), key=lambda s: s.line
        )
    reading.never_passed = list(dict.fromkeys(reading.never_passed))
    reading.gaps += trace.gaps
    if not any(gap.may_hide_settings for gap in files.gaps()):
        # An array cannot come from the environment, so one that is never assigned is empty.
        reading.gaps = [gap for gap in reading.gaps if not gap.text.endswith("[@]}")]
    return reading


def training_run_of(readings: list[Reading]) -> Reading:
    """The run that most looks like training. The others become its `other_runs`."""
    reading, *others = sorted(readings, key=_rank, reverse=True) or [Reading(Syntax.SHELL)]
    for other in others:
        if other.settings and other.programs:
            reading.other_runs.append(other)
            start = other.programs[0]
            if start.name in [program.name for program in reading.programs]:
                reading.gaps.append(Gap(GapKind.OTHER_RUN, start.name, start.line, start.file))
    return reading


def _traced(code: ShellText, trace: Trace, environment: Sequence[tuple[str, ShellText]]) -> Trace:
    shell = Shell(trace)
    for name, value in (("0", code.saying(code.origin.file or "$0").hidden()), *environment):
        shell.variables.set(name, [[value]])
        shell.variables.exported |= {name}
    shell.variables.set("PWD", [[code.saying(".").hidden()]])
    try:
        with suppress(Jump):
            shell.run_text(code)
        # A job script that we have not read may be handed its command in a variable.
        for words in list(trace.assigned.values()):
            if words and starts_python(words[:1]) and not any(map(_is_training, trace.runs)):
                with suppress(Jump):
                    shell.run_text(words[0])
    except RecursionError as error:
        raise LimitError(TOO_DEEP) from error
    return trace


def _is_training(run: ProgramStart) -> bool:
    name = run.programs[0].name.rpartition("/")[2] if run.programs else ""
    return any(map(looks_like_a_setting, run.arguments)) and not _HELPER.search(name)


def _rank(reading: Reading) -> tuple[bool, bool, bool, int]:
    name = reading.programs[0].name if reading.programs else ""
    is_helper = bool(_HELPER.search(name.rpartition("/")[2])) or "preprocess" in name
    count = len(reading.settings)
    is_substantial = count > 10 or bool(_TRAINING.search(name))
    return (count > 0 or is_substantial, not is_helper, is_substantial, count)


def _readings(trace: Trace) -> Iterator[Reading]:
    """The runs of one program from one place, or from branches of which one is taken, are one."""
    groups: dict[tuple[Program | str | None, ...], list[ProgramStart]] = {}
    for run in trace.runs:
        program = run.programs[0] if run.programs else None
        configs = [word.shown for word in run.arguments if word.chars.endswith((".yaml", ".toml"))]
        place = program.name if program and run.is_conditional else program
        groups.setdefault((place, *configs), []).append(run)
    for runs in groups.values():
        read = [read_arguments(run.arguments) for run in runs]
        settings = _merged([settings for settings, _ in read])
        programs = runs[0].programs
        if settings or (programs and _is_program(programs[0])):
            gaps = [gap for _, gaps in read for gap in gaps]
            yield Reading(
                Syntax.SHELL, "", settings, programs, [], gaps, directory=runs[0].directory
            )


def _is_program(program: Program) -> bool:
    return program.kind is not ProgramKind.COMMAND


def _merged(variants: list[list[GivenSetting]]) -> list[GivenSetting]:
    if len(variants) == 1:
        return variants[0]
    last = [{setting.key: setting for setting in settings} for settings in variants]
    merged: dict[tuple[str, str], GivenSetting] = {}
    for settings in last:
        for key, setting in settings.items():
            if (key, setting.value) not in merged:
                is_certain = all(
                    key in settings and settings[key].value == setting.value for settings in last
                )
                merged[key, setting.value] = replace(
                    setting,
                    is_conditional=not is_certain,
                    is_one_of_several=not is_certain and all(key in settings for settings in last),
                )
    return list(merged.values())


def _unused(trace: Trace, code: ShellText) -> Iterator[list[ShellText]]:
    """The script's own arrays and strings of settings that nothing refers to."""
    used = trace.exported.union(*map(_REFERENCE.findall, trace.sources))
    last_words = (run.arguments[-1] for run in trace.runs if run.arguments)
    ends = {word.origin for word in last_words if "=" in word.chars and word.chars[0] != "-"}
    for name, value in trace.assigned.items():
        if name not in used and value and value[0].origin.file == code.origin.file:
            words = split_words(value[0]) if len(value) == 1 else value
            if words and looks_like_a_setting(words[0]):
                yield words
            elif name.islower() and value[0].origin._replace(line=value[0].origin.line - 1) in ends:
                # After a missing backslash, bash takes `seed=1` for a variable.
                yield [ShellText.joined([value[0].saying(f"{name}="), value[0]])]
