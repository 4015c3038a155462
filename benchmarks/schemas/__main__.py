"""Keys and defaults against the frameworks' own loaders, from their released wheels.

    python -m benchmarks.schemas FOLDER [--fresh] [--only TEXT]

FOLDER keeps the wheels and the environment in which their code is run. A repository that has no
wheel is read from UPTAKE_GIT_URL. Keys that a dependency defines are left out on both sides.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from benchmarks.schemas.cases import FITTED, FRESH, Case
from benchmarks.schemas.wheels import environment, unpacked
from uptake.schema.key_sets import GROUP_TYPE
from uptake.schema.reader import SchemaReader
from uptake.sources.trees import checkout_tree

KEYS_TARGET, DEFAULTS_TARGET = 0.99, 0.98
LIBRARIES = ("hydra-core", "pydantic", "transformers", "colorlog")
NO_DEFAULT = "<none>"


def score(case: Case, root: Path, python: Path) -> Counter[str]:
    choice = [case.choice] if case.choice else []
    script = Path(__file__).with_name("loaders.py")
    run = subprocess.run(
        [python, script, root, case.loader, case.target, *choice], capture_output=True, text=True
    )
    if run.returncode:
        sys.exit(f"The loader of {case.source} {case.entry} failed:\n{run.stderr[-1500:]}")
    real = json.loads(run.stdout, parse_constant=lambda word: str(float(word)))
    entry = SchemaReader().read(checkout_tree(root)).entry_point(case.entry)
    keys = entry.selected(dict(typed.split("=") for typed in choice)).keys if entry else {}
    # Hydra's config holds neither a key that needs a + nor, as a rule, a group's name.
    ours = {
        name: key
        for name, key in keys.items()
        if name in real or not (key.needs_plus or key.type == GROUP_TYPE)
    }
    compared = [name for name in ours if real.get(name, NO_DEFAULT) != NO_DEFAULT]
    wrong = [
        name
        for name in compared
        if ours[name].default_is_known and ours[name].default != real[name]
    ]
    unknown = [name for name in compared if not ours[name].default_is_known]
    print(f"{case.source} {case.entry} {case.choice}: {len(real)} keys")
    faults = {
        "missed": real.keys() - ours.keys(),
        "extra": ours.keys() - real.keys(),
        "wrong default": wrong,
        "default not known": unknown,
    }
    for fault, names in faults.items():
        if names:
            print(f"    {fault} ({len(names)}):", *sorted(names)[:8])
    both = len(ours.keys() & real.keys())
    return Counter(
        real=len(real),
        ours=len(ours),
        both=both,
        compared=len(compared),
        right=len(compared) - len(wrong) - len(unknown),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("--fresh", action="store_true")
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    python = environment(options.folder, "loaders", LIBRARIES)
    totals: dict[str, Counter[str]] = {}
    for case in FRESH if options.fresh else FITTED:
        if options.only in case.source:
            counts = score(case, unpacked(case.source, options.folder, python), python)
            totals.setdefault(case.source.partition("==")[0], Counter()).update(counts)
    print(f"\n{'':24}{'keys':>6}{'precision':>11}{'recall':>8}{'defaults':>10}")
    passing = set()
    for framework, counts in totals.items():
        precision, recall = counts["both"] / max(counts["ours"], 1), counts["both"] / counts["real"]
        defaults = counts["right"] / max(counts["compared"], 1)
        if min(precision, recall) >= KEYS_TARGET and defaults >= DEFAULTS_TARGET:
            passing.add(framework)
        print(f"{framework:24}{counts['real']:6}{precision:11.3f}{recall:8.3f}{defaults:10.3f}")
    # The target is verl and three others.
    sys.exit(passing != totals.keys() and not ("verl" in passing and len(passing) > 3))


main()
