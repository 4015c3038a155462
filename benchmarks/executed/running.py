"""Hands trials to a worker, and keeps their outcomes until the trial or its driver changes."""

import hashlib
import json
import os
import subprocess
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from pathlib import Path

from benchmarks.executed.releases import Wheel
from benchmarks.executed.trials import Trial
from benchmarks.executed.verdicts import Outcome

_SHARED = ("worker.py", "batch.py", "reference.py", "drivers/stand_ins.py", "../schemas/stubs.py")


def outcomes_of(
    trials: Iterable[Trial], wheel: Wheel, paths: list[Path], python: Path, folder: Path
) -> dict[Trial, Outcome]:
    """`paths` are the wheel's folder and that of its recipes."""
    driver = wheel.name.replace("-", "_")
    here = Path(__file__).parent
    sources = [*(here / name for name in _SHARED), *sorted(here.glob(f"drivers/{driver}*.py"))]
    code = "".join(source.read_text() for source in sources)
    keys = {trial: hashlib.sha256(f"{code}{trial!r}".encode()).hexdigest() for trial in trials}
    file = folder / "outcomes" / f"{wheel}-{paths[0].parent.name}.json"
    kept = json.loads(file.read_text()) if file.exists() else {}
    if missing := [trial for trial in keys if keys[trial] not in kept]:
        job = {"driver": driver, "folder": str(paths[0]), "recipes": str(paths[1])}
        worker = _worker(python)
        job["trials"] = list(map(asdict, missing))
        print(json.dumps(job), file=worker.stdin, flush=True)
        if not (found := json.loads(worker.stdout.readline())):
            raise RuntimeError(f"The driver of {wheel} failed.")
        kept |= zip(map(keys.get, missing), found, strict=True)
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps({key: kept[key] for key in keys.values()}))
    return {trial: Outcome(**kept[key]) for trial, key in keys.items()}


@cache
def _worker(python: Path) -> subprocess.Popen[str]:
    """It ends with this process, which holds its input open."""
    command = [python, "-m", "benchmarks.executed.worker"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=offline)
