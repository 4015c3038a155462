"""Released wheels, and an environment of their own to run them in."""

import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

from uptake.settings import Settings

_WHEEL_ONLY = (
    "--no-deps",
    "--only-binary=:all:",
    "--python-version=3.12",
    "--platform=manylinux1_x86_64",
)


def environment(folder: Path, name: str, libraries: Sequence[str]) -> Path:
    """Its Python."""
    python = folder / name / "bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder / name], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *libraries], check=True)
    return python


def unpacked(source: str, folder: Path, python: Path) -> Path:
    """The folder to import from. `source` is NAME==VERSION, or OWNER/NAME for a repository."""
    target = folder / "unpacked" / source.replace("/", "+")
    if not target.exists() and "/" in source:
        owner, name = source.split("/")
        url = Settings().git_url.format(owner=owner, name=name)
        subprocess.run(["git", "clone", "--quiet", "--", url, target], check=True)
    elif not target.exists():
        wheels = folder / "wheels"
        download = [python, "-m", "pip", "download", "--quiet", *_WHEEL_ONLY]
        subprocess.run([*download, "--dest", wheels, source], check=True)
        stem = source.replace("-", "_").replace("==", "-")
        with zipfile.ZipFile(next(wheels.glob(f"{stem}-*.whl"))) as wheel:
            wheel.extractall(target)
    return next(target.glob("*.data/purelib"), target)
