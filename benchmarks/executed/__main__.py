"""Blocks and moves against the frameworks' own code, from their released wheels.

    python -m benchmarks.executed FOLDER [--newer] [--only PATTERN] [--jobs N]

FOLDER keeps the wheels and the environment in which their code is run. Releases that the profiles
were read from get their marks in executed.json. --newer runs later wheels, and marks nothing.
"""

import argparse
import json
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.executed import releases
from benchmarks.executed.git_copies import VERL, exported
from benchmarks.executed.releases import Wheel
from benchmarks.executed.running import outcomes_of
from benchmarks.executed.trials import cases_of
from benchmarks.executed.verdicts import Verdicts, judge
from benchmarks.schemas.wheels import environment, unpacked
from uptake.catalog.loading import load_catalog
from uptake.catalog.profiles.loading import SHIPPED

MARKS = SHIPPED.with_name("executed.json")
LIBRARIES = ("torch==2.13.0", "transformers", "hydra-core", "pydantic", "tensordict")
LIBRARIES += ("codetiming", "colorlog")
COLUMNS = ("blocks", "blocks loaded", "blocks agree", "marked", "moves", "moves loaded")
COLUMNS += ("moves agree", "keys", "mattered", "faults")
NEWER_COLUMNS = ("hold", "changed", "blocks", "blocks agree", "faults", "unannounced")


def check(wheel: Wheel, is_newer: bool, python: Path, folder: Path) -> Verdicts:
    if (paths := releases.FROM_GIT.get(wheel.name)) and not is_newer:
        root = exported(wheel.anchored.profile.framework, wheel.tag.commit, paths, folder)
    else:
        root = unpacked(str(wheel), folder, python)
    rulebook = (releases.rulebook_of_copy if is_newer else releases.rulebook_of_tag)(wheel, root)
    if not rulebook:
        return Verdicts()
    cases = list(cases_of(rulebook, load_catalog().methods))
    trials = [trial for case in cases for trial in (case.trial, *case.without.values())]
    recipes = folder
    if wheel.name == "verl":
        recipes = exported(VERL, rulebook.read_in.commit, ("recipe/dapo/",), folder)
    verdicts = judge(cases, outcomes_of(trials, wheel, [root, recipes], python, folder))
    verdicts.counts.update("hold" if rulebook.holds(part) else "changed" for part in rulebook.parts)
    return verdicts


def write_marks(wheel: Wheel, digests: dict[str, str]) -> None:
    marks = json.loads(MARKS.read_text()) if MARKS.exists() else {}
    marks.setdefault(wheel.anchored.profile.framework, {})[wheel.tag.name] = digests
    MARKS.write_text(json.dumps(marks, indent=1, sort_keys=True) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--newer", action="store_true")
    parser.add_argument("--only", default="")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    python = environment(options.folder, "losses", LIBRARIES)
    wheels = releases.wheels(releases.NEWER if options.newer else releases.READ)
    wheels = [wheel for wheel in wheels if re.search(options.only, str(wheel))]
    checking = partial(check, is_newer=options.newer, python=python, folder=options.folder)
    totals: dict[str, Counter[str]] = {}
    with ProcessPoolExecutor(options.jobs) as pool:
        for wheel, verdicts in zip(wheels, pool.map(checking, wheels), strict=True):
            counts = verdicts.counts
            print(f"{wheel}: {counts['blocks agree']} of {counts['blocks']} blocks agree")
            for fault, is_in_doubt in verdicts.faults:
                print(f"    {fault}", "(its code is marked as changed)" * is_in_doubt)
            print("    keys that changed nothing here:", *sorted(verdicts.idle_keys), flush=True)
            totals.setdefault(str(wheel) if options.newer else wheel.name, Counter()).update(counts)
            if not options.newer:
                write_marks(wheel, verdicts.marks)
    totals["all"] = sum(totals.values(), Counter())
    columns = NEWER_COLUMNS if options.newer else COLUMNS
    print(f"\n{'':18}", *columns, sep="  ")
    for name, counts in totals.items():
        print(f"{name:18}", *(f"{counts[column]:{len(column)}}" for column in columns), sep="  ")
    sys.exit(totals["all"]["unannounced"] > 0)


if __name__ == "__main__":
    main()
