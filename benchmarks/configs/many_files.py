"""`uptake explain` on 100 of a framework's examples, against one of them.

    python -m benchmarks.configs.many_files [F@VERSION ...]

It needs an instance after `uptake sync code`. Each figure is the least of three runs.
"""

import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.configs.examples import examples_of, synced, tree_of
from uptake.queries.framework.targets import find_target

FILES = 100


def cpu_seconds(spec: str, files: list[Path]) -> float:
    before = sum(os.times()[2:4])
    command = [sys.executable, "-m", "uptake", "explain", "--framework", spec, "--fail-on", "error"]
    ran = subprocess.run([*command, *files], capture_output=True, text=True)
    if ran.returncode > 1 or "Checked" not in ran.stdout:
        raise SystemExit(ran.stderr + ran.stdout[-1000:])
    return sum(os.times()[2:4]) - before


def measure(spec: str, folder: Path) -> None:
    with synced() as snapshot:
        target = find_target(snapshot, spec)
    paths = [one.file for one in examples_of(target, follows=False) if len(one.settings) > 20]
    files = []
    with tree_of(target) as tree:
        for number, path in enumerate(islice(cycle(paths), FILES)):
            files.append(folder / f"{number}{Path(path).suffix}")
            files[-1].write_bytes(tree.read(path) or b"")
    one, many = (min(cpu_seconds(spec, some) for _ in range(3)) for some in (files[:1], files))
    print(f"{spec}: one file {one:.2f} s CPU, {FILES} files {many:.2f} s, ratio {many / one:.1f}")


if __name__ == "__main__":
    for spec in sys.argv[1:] or ["verl@latest"]:
        with tempfile.TemporaryDirectory() as folder:
            measure(spec, Path(folder))
