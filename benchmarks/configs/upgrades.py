"""Of the keys that Hydra refuses when verl's examples move to a release, how many we flag.

    python -m benchmarks.configs.upgrades PYTHON_WITH_HYDRA [--to VERSION] [FROM_VERSION ...]

It needs an instance after `uptake sync code`. By default the examples of every release move to
the latest, each from the last release that has it. Only those that start `main_ppo` are taken.
"""

import argparse
import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.configs.examples import examples_of, synced, tree_of
from uptake.checking.config import check_upgrade
from uptake.configs.records import GivenSetting, Notation, Reading
from uptake.domain.problems import ProblemCode, Severity
from uptake.domain.schema import CONFIG_NAME
from uptake.queries.framework.targets import Target, find_target, releases
from uptake.queries.option.release_keys import release_keys

ENTRY, CONFIGS = "verl.trainer.main_ppo", "verl/trainer/config/"
# Hydra itself takes any value, and lacks a mandatory one only when that is read.
NOT_HYDRAS = (ProblemCode.INVALID_VALUE, ProblemCode.MISSING)


def overrides_of(reading: Reading) -> list[GivenSetting]:
    overrides = (one for one in reading.settings if one.notation is Notation.OVERRIDE)
    return [one for one in overrides if not one.is_in_list and not one.is_conditional]


def typed(setting: GivenSetting) -> str:
    """Only whether a value is a list or a dict bears on whether its key is taken."""
    is_plain = setting.value.replace("_", "").isalnum() and setting.value.isascii()
    value = {"[": "[]", "{": "{}"}.get(setting.value[:1], setting.value if is_plain else "x")
    return f"{setting.prefix}{setting.key}={value}"


def ask_hydra(python: str, target: Target, readings: list[Reading]) -> list[list[int] | None]:
    runs = []
    for reading in readings:
        name = reading.effective().get(CONFIG_NAME)
        overrides = list(map(typed, overrides_of(reading)))
        runs.append({"name": name.value if name else "ppo_trainer", "overrides": overrides})
    with tempfile.TemporaryDirectory() as folder, tree_of(target) as tree:
        for path in tree.files:
            if path.startswith(CONFIGS) and path.endswith(".yaml"):
                copy = Path(folder, path.removeprefix(CONFIGS))
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(tree.read(path) or b"")
        command = [python, str(Path(__file__).with_name("ask_hydra.py"))]
        request = json.dumps({"folder": folder, "runs": runs})
        return json.loads(subprocess.check_output(command, input=request, text=True))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("python")
    parser.add_argument("versions", nargs="*")
    parser.add_argument("--to")
    arguments = parser.parse_intermixed_args()
    with synced() as snapshot:
        tags = [release.tag for release in releases(snapshot, "verl-project/verl")]
        target = find_target(snapshot, "verl", arguments.to or tags[-1])
        examples = {}
        for version in arguments.versions or tags[:-1]:
            origin = find_target(snapshot, "verl", version)
            for reading in examples_of(origin, follows=False):
                if [program.name for program in reading.programs] == [ENTRY]:
                    examples[reading.file] = (origin, reading)
        answers = ask_hydra(arguments.python, target, [one for _, one in examples.values()])
        counts, faults = Counter[str](), Counter[str]()
        for (origin, reading), indexes in zip(examples.values(), answers, strict=True):
            if indexes is None:
                counts["examples with defaults of their own"] += 1
                continue
            check = check_upgrade(reading, *(release_keys(snapshot, t) for t in (origin, target)))
            refused = {overrides_of(reading)[index].key for index in indexes}
            problems = [problem for problem in check.problems if problem.code not in NOT_HYDRAS]
            errors = {problem.key for problem in problems if problem.severity is Severity.ERROR}
            counts.update(examples=1, refused=len(refused), flagged=len(refused & errors))
            counts.update(errors=len(errors), examples_refused=bool(refused))
            faults.update(f"missed {key}" for key in refused - errors)
            faults.update(f"false {key}" for key in errors - refused)
    print(f"To {target.label}: {dict(counts)}")
    print(f"Refused keys flagged as errors: {counts['flagged'] / counts['refused']:.3f}")
    print(f"Errors that Hydra confirms: {counts['flagged'] / counts['errors']:.3f}")
    for fault, count in faults.most_common(30):
        print(f"  {count} {fault}")


if __name__ == "__main__":
    main()
