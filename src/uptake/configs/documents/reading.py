"""Read a YAML file as what it is: a job, a config that a run saved, or a config."""

import re
import shlex
from collections.abc import Iterator

from uptake.configs.documents.jobs import job_scripts
from uptake.configs.documents.layers import read_layers
from uptake.configs.documents.parsing import parse_yaml
from uptake.configs.documents.tree import DocumentNode
from uptake.configs.files import Files
from uptake.configs.records import Gap, GapKind, GivenSetting, Reading
from uptake.configs.shell.runs import read_shell, training_run_of
from uptake.configs.shell.text import ShellText
from uptake.domain.vocabulary import Syntax

_SECTION = re.compile(r"[^:]++:\s*+(?:#.*)?")
_KEY_AND_VALUE = re.compile(r"[A-Za-z_][\w.]*+:[^\s/]")
_WANDB_OWN = ("_wandb", "wandb_version")


def read_yaml(text: str, file: str, files: Files) -> Reading:
    roots = parse_yaml(text)
    for root in roots:
        if "apiVersion" in root.fields and (config_map := root.fields.get("data")):
            for name, node in config_map.fields.items():
                files.mount(name, node.text, file, node.line + ("\n" in node.text))
    scripts = [script for root in roots for script in job_scripts(root, text, file)]
    jobs = [read_shell(script.code, files, script.environment) for script in scripts]
    job = training_run_of(jobs)
    if job.settings or any("apiVersion" in root.fields for root in roots):
        return job
    reading = Reading(Syntax.YAML, is_saved=".hydra/" in file)
    for root in roots:
        if root.items:
            # Hydra saves a run's overrides as a list.
            lines = (
                ShellText.of_file(shlex.quote(item.text), file, item.line) for item in root.items
            )
            return read_shell(ShellText.joined(lines, " "), files)
        if unwrapped := _without_wandb_wrappers(root):
            root, reading.is_saved = unwrapped, True
        reading.settings += read_layers(root, file, files)
    own = [setting for setting in reading.settings if setting.file == file]
    reading.gaps += _keys_without_a_space(text, own)
    return reading


def _without_wandb_wrappers(root: DocumentNode) -> DocumentNode | None:
    """W&B saves each top-level key as a table that holds its `value`."""
    fields = {name: node for name, node in root.fields.items() if name not in _WANDB_OWN}
    if fields and all(node.fields.keys() - {"desc"} == {"value"} for node in fields.values()):
        return DocumentNode({name: node.fields["value"] for name, node in fields.items()}, 1)
    return None


def _keys_without_a_space(text: str, settings: list[GivenSetting]) -> Iterator[Gap]:
    """Alone in its section, `key:value` is valid YAML: it is the section's text."""
    lines = text.split("\n")
    for setting in settings:
        opens_section = setting.line <= len(lines) and _SECTION.fullmatch(lines[setting.line - 1])
        if opens_section and not setting.is_text and _KEY_AND_VALUE.match(setting.value):
            written = f"{setting.key}: {setting.value[:200]}"
            yield Gap(GapKind.MISSING_SPACE, written, setting.line, setting.file)
