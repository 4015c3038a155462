"""Reading an installed package on the spot, against `uptake check`.

    python benchmarks/installed_package.py PATH/site-packages/verl PATH/site-packages/trl

It uses the database of UPTAKE_HOME, and exits with 1 on a missed target.
"""

import argparse
import os
import statistics
import subprocess
import sys

RUNS = 3
TARGET = 5


def cpu_seconds(*arguments: str) -> float:
    before = sum(os.times()[2:4])
    ran = subprocess.run([sys.executable, "-m", "uptake", *arguments], capture_output=True)
    if not ran.stdout:
        raise SystemExit(ran.stderr.decode())
    return sum(os.times()[2:4]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", help="folders of installed packages")
    ratios = []
    for package in parser.parse_args().packages:
        commands = (
            ["check", "GSPO"],
            ["check", "GSPO", "--framework", package],
            ["options", package],
        )
        runs = [[cpu_seconds(*command) for command in commands] for _ in range(RUNS)]
        plain, checked, listed = map(statistics.median, zip(*runs, strict=True))
        ratios += [checked / plain, listed / plain]
        print(f"{package}: check {ratios[-2]:.1f}, options {ratios[-1]:.1f} times {plain:.2f} s")
    sys.exit(max(ratios) > TARGET)


if __name__ == "__main__":
    main()
