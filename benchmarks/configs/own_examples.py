"""How many of a framework's own examples get an error at their own release.

    python -m benchmarks.configs.own_examples [--list] [F[@VERSION] ...]

It needs an instance after `uptake sync code`. The default is the latest release of each framework.
Examples that fit no entry point are not counted. Frameworks ship stale examples, so an error is
real if no Python of the release has the key's name, or if real_errors.toml gives its cause.
"""

import argparse
import re
import tomllib
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks.configs.examples import examples_of, synced, tree_of
from uptake.checking.config import check_config
from uptake.domain.problems import Problem, ProblemCode, Severity
from uptake.options.paths import role_of
from uptake.queries.explain.run import ConfigRun
from uptake.queries.framework.targets import Target, find_target, frameworks, releases
from uptake.queries.option.release_keys import release_keys
from uptake.queries.snapshot import Snapshot

_CODE = re.compile(r"\.py$|/trainer/config/")
_UNKNOWN = (ProblemCode.UNKNOWN_KEY, ProblemCode.REMOVED, ProblemCode.RENAMED)
REAL_ERRORS = tomllib.loads(Path(__file__).with_name("real_errors.toml").read_text())


def words_of_code(target: Target) -> set[str]:
    """Without tests, and without the YAML that the examples themselves are."""
    with tree_of(target) as tree:
        paths = [path for path in tree.files if role_of(path) and _CODE.search(path)]
        code = b" ".join(tree.read(path) or b"" for path in paths).decode(errors="replace")
    return set(re.findall(r"\w+", code.replace("-", "_").replace("__", " ")))


def is_real(problem: Problem, target: Target, words: set[str]) -> bool:
    name = problem.key.rpartition(".")[2].lstrip("-").replace("-", "_")
    if problem.code in _UNKNOWN and name not in words:
        return True
    return any(
        target.release and target.release.tag in row["releases"] and fnmatchcase(problem.key, key)
        for row in REAL_ERRORS.get(target.framework.short_name, [])
        for key in row["keys"]
    )


def score(snapshot: Snapshot, target: Target, shown: Severity | None) -> None:
    counts, causes, first = Counter[str](), Counter[str](), dict[str, str]()
    words = words_of_code(target)
    for reading in examples_of(target):
        check = check_config(reading, release_keys(snapshot, target))
        if not check.entry:
            counts["not checked"] += 1
            continue
        problems = ConfigRun.of(snapshot, target, reading, check).problems
        errors = [problem for problem in problems if problem.severity is Severity.ERROR]
        false = [problem for problem in errors if not is_real(problem, target, words)]
        warnings = [problem for problem in problems if problem.severity is Severity.WARNING]
        counts.update(checked=1, errors=bool(errors), false=bool(false), warned=bool(warnings))
        for problem in false + warnings * (shown is Severity.WARNING):
            cause = f"{problem.severity} {problem.code}: {problem.message}"
            causes[cause] += 1
            first.setdefault(cause, f"{problem.file}:{problem.line}")
    share = counts["false"] / max(counts["checked"], 1)
    print(f"{target.label}: {share:.1%} false; {dict(counts)}", flush=True)
    for cause, count in causes.most_common(40 if shown else 0):
        print(f"  {count} {cause} ({first[cause]})")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("specs", nargs="*")
    parser.add_argument("--list", type=Severity, help="List the causes: error, or warning too.")
    arguments = parser.parse_args()
    with synced() as snapshot:
        targets = [find_target(snapshot, spec) for spec in arguments.specs] or [
            Target(framework, *releases(snapshot, name)[-1:])
            for name, framework in frameworks(snapshot).items()
        ]
        for target in targets:
            score(snapshot, target, arguments.list)


if __name__ == "__main__":
    main()
