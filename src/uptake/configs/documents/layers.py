"""A config file's settings, after those of the files that it builds on."""

import posixpath
import re
from collections.abc import Iterator

from uptake.configs.documents.parsing import parse_toml, parse_yaml
from uptake.configs.documents.tree import DocumentNode, flattened
from uptake.configs.files import Files, OpenedFile
from uptake.configs.records import GivenSetting, IncludeKind

ENDINGS = (".yaml", ".yml", ".toml", ".json")
# Keys that tell the loader how to put the config together.
_LOADER_KEYS = ("defaults", "toml_files", "hydra")
_PACKAGE = re.compile(r"\A(?:\s*+#.*\n)*?#\s*@package\s+(\S+)")
_REPLACES_SECTION = "._override_"


def read_included(opened: OpenedFile, files: Files, prefix: str = "") -> list[GivenSetting]:
    text = "\n" * (opened.first_line - 1) + opened.text
    if package := _PACKAGE.match(opened.text):
        prefix = package[1].removeprefix("_global_").lstrip(".")
    roots = [parse_toml(text)] if opened.name.endswith(".toml") else parse_yaml(text)
    return [setting for root in roots for setting in read_layers(root, opened.path, files, prefix)]


def read_layers(
    root: DocumentNode, file: str, files: Files, prefix: str = ""
) -> list[GivenSetting]:
    fields = {name: node for name, node in root.fields.items() if name not in _LOADER_KEYS}
    own = flattened(DocumentNode(fields, root.line), file, prefix) if fields else []
    before: list[GivenSetting] = []
    after: list[GivenSetting] = []
    layer = before
    for name, package, line in _parents(root):
        if name == "_self_":
            layer = after
            continue
        with files.including(IncludeKind.PARENT, name, line, file) as opened:
            if opened:
                is_global = package.startswith("_global_")
                parts = (package.removeprefix("_global_"),) if is_global else (prefix, package)
                layer += read_included(opened, files, ".".join(parts).strip("."))
    replaced = tuple(
        setting.key.removesuffix(_REPLACES_SECTION) + "."
        for setting in own
        if setting.key.endswith(_REPLACES_SECTION) and setting.value.lower() == "true"
    )
    inherited = [setting for setting in before if not setting.key.startswith(replaced)]
    return [
        setting
        for setting in (*inherited, *own, *after)
        if not setting.key.endswith(_REPLACES_SECTION)
    ]


def _parents(root: DocumentNode) -> Iterator[tuple[str, str, int]]:
    """Each file, the section that it goes into, and the line. Hydra's groups name both."""
    listed = root.fields.get("defaults") or root.fields.get("toml_files")
    for item in (listed.items or [listed]) if listed else []:
        choices: list[tuple[str, str | None]] = [
            (name.split()[-1], node.text) for name, node in item.fields.items() if name
        ]
        for group, option in choices or [(item.text, None)]:
            path, has_package, package = group.partition("@")
            if not path or path.startswith("hydra/") or option in ("", "null"):
                continue
            folder = path if option else posixpath.dirname(path)
            name = f"{path}/{option}" if option else path
            if not has_package and (option or not name.endswith(ENDINGS)):
                package = ".".join(part for part in folder.split("/") if part.strip("."))
            is_whole = name.endswith(ENDINGS) or name == "_self_"
            name = name if is_whole else f"{name.lstrip('/')}.yaml"
            yield name, "" if package == "_here_" else package, item.line
