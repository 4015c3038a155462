"""Find installed packages and checkouts on disk. Nothing in them is imported or run."""

import json
import os
import re
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import PathDistribution
from pathlib import Path
from urllib.parse import unquote, urlsplit

from uptake.domain.errors import InputError, SourceError
from uptake.domain.local_copies import Installation
from uptake.domain.trees import SourceTree
from uptake.sources.git import Git
from uptake.sources.trees import checkout_tree, installed_tree

MAX_ANCESTORS = 3000
_ROOT_MARKS = (".git", "pyproject.toml", "setup.py")
_SITE_PACKAGES = ("lib*/python*/site-packages", "Lib/site-packages")
_VERSION_FILE = re.compile(r"(?:[^/]+/){0,2}(?:_?version(?:\.txt|\.py)?|VERSION|package_info\.py)")
_VERSION = re.compile(rb"""^(?:__version__\s*=\s*["'])?(\d+\.\d[\w.+!-]*)["']?\s*$""", re.MULTILINE)


@dataclass(frozen=True)
class Folder:
    """`names` are what it calls itself, the surest first. `ancestors` begin with its own commit."""

    tree: SourceTree
    names: tuple[str, ...]
    version: str | None = None
    ancestors: tuple[str, ...] = ()


def open_folder(path: Path, is_wanted: Callable[[str], bool]) -> Folder:
    """A checkout, a package's folder, or an environment that holds one package that `is_wanted`."""
    if not path.is_dir():
        cause = "is not a folder" if path.exists() else "does not exist"
        raise InputError(f"{path} {cause}. Give a checkout, or the folder of an installed package.")
    path = path.resolve()
    if path.suffix == ".dist-info":
        return _installed(path)
    if any((path / mark).exists() for mark in _ROOT_MARKS) and not _is_environment(path):
        return _checkout(path)
    if found := [info for site in _sites(path) for info in site.glob("*.dist-info")]:
        wanted = sorted({info.resolve() for info in found if is_wanted(_name(info))})
        if len(wanted) == 1 or len(found) == 1:
            return _installed((wanted or found)[0])
        held = ", ".join(map(_name, wanted)) or "no tracked framework"
        raise InputError(f"{path} holds {held}. Give the folder of one package in it.")
    infos = sorted(path.parent.glob("*.dist-info"), key=lambda info: not is_wanted(_name(info)))
    if owner := next((info for info in infos if path.name in _packages(info)), None):
        return _installed(owner)
    if not (path / "__init__.py").is_file():
        return _checkout(path)
    root = path.parents[1] if path.parent.name == "src" else path.parent
    if not is_wanted(root.name) and not any((root / mark).exists() for mark in _ROOT_MARKS[1:]):
        tree = installed_tree(path.parent, [path.name])
        return Folder(tree, (path.name,), _declared_version(tree))
    return _checkout(root)


def active_installations(is_wanted: Callable[[str], bool]) -> Iterator[Installation]:
    """Those of the activated environment first, then those of the Python that runs us."""
    prefix = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    on_path = [*os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    sites = [*map(Path, filter(None, on_path)), *(_sites(Path(prefix)) if prefix else [])]
    for site in [*sites, *map(Path, filter(None, sys.path))]:
        for info in sorted(site.glob("*.dist-info")):
            if is_wanted(_name(info)):
                yield Installation(_name(info), _version(info), folder=str(info))


def _is_environment(path: Path) -> bool:
    return (path / "pyvenv.cfg").exists() or path.name in ("site-packages", "dist-packages")


def _sites(path: Path) -> list[Path]:
    return [path, *(site for pattern in _SITE_PACKAGES for site in sorted(path.glob(pattern)))]


def _name(info: Path) -> str:
    return info.stem.partition("-")[0]


def _version(info: Path) -> str | None:
    return info.stem.partition("-")[2] or None


def _metadata(info: Path, name: str) -> str:
    with suppress(OSError, ValueError):
        return ((info / name).is_file() and PathDistribution(info).read_text(name)) or ""
    return ""


def _packages(info: Path) -> list[str]:
    listed = f"{_metadata(info, 'RECORD')}\n{_metadata(info, 'top_level.txt')}"
    tops = {line.partition("/")[0] for line in listed.splitlines()} | {_name(info)}
    return sorted(top for top in tops if top.isidentifier() and (info.parent / top).is_dir())


def _installed(info: Path) -> Folder:
    folder = Folder(
        installed_tree(info.parent, [*_packages(info), info.name]), (_name(info),), _version(info)
    )
    with suppress(ValueError):
        match json.loads(_metadata(info, "direct_url.json")):
            case {"dir_info": {"editable": True}, "url": str(url)}:
                # Its recorded version is that of the day on which it was installed.
                source = Path(unquote(urlsplit(url).path))
                if not source.is_dir():
                    raise InputError(f"{_name(info)} is installed from {source}, which is gone.")
                checkout = _checkout(source)
                return replace(checkout, names=(*folder.names, *checkout.names))
            case {"vcs_info": {"commit_id": str(commit)}}:
                return replace(folder, ancestors=(commit,))
    return folder


def _checkout(root: Path) -> Folder:
    tree = checkout_tree(root)
    name: str | None = None
    version: object = None
    with suppress(ValueError):
        project = tomllib.loads((tree.read("pyproject.toml") or b"").decode("utf-8-sig"))
        match project.get("project"):
            case {"name": str(name), **others}:
                version = others.get("version")
    packages = [
        path.split("/")[-2]
        for path in tree.files
        if re.fullmatch(r"(?:src/)?[^/]+/__init__\.py", path)
    ]
    ancestors: list[str] = []
    if (root / ".git").exists():
        with suppress(SourceError):
            limit = f"--max-count={MAX_ANCESTORS}"
            ancestors = Git(root / ".git", timeout=20).run("rev-list", limit, "HEAD", "--").split()
    return Folder(
        tree,
        tuple(filter(None, (name, *packages, root.name))),
        version if isinstance(version, str) else _declared_version(tree),
        tuple(ancestors),
    )


def _declared_version(tree: SourceTree) -> str | None:
    files = [path for path in tree.files if _VERSION_FILE.fullmatch(path)]
    files += [path for path in tree.files if re.fullmatch(r"[^/]+/__init__\.py", path)]
    found = (_VERSION.search(tree.read(path) or b"") for path in files)
    return next((match[1].decode() for match in found if match), None)
