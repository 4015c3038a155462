"""Measure Uptake's serving against its targets. Exits with 1 if one is missed.

    python -m benchmarks.serving DATABASE [--only PART ...]

DATABASE is a synced SQLite file, which is only read. Every server is started here, on loopback.
"""

import argparse
import sys
import tempfile
from contextlib import ExitStack
from functools import cache
from pathlib import Path

from benchmarks.serving import (
    against_datasette,
    crowd,
    databases,
    growth,
    start_up,
    targets,
    tenfold,
)
from tests.support.postgres import PostgresCluster, find_programs

PARTS = ("datasette", "check", "tenfold", "growth", "crowd", "downloads")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("database", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--threads", type=int, default=7400, help="generate this many; 0 for none")
    parser.add_argument("--one-in", type=int, default=4, help="papers kept before multiplying")
    parser.add_argument("--seconds", type=float, default=60, help="of 64 clients during a sync")
    options = parser.parse_args()
    if not options.database.is_file():
        parser.error(f"{options.database} is not a file")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="uptake-serving-")))
        file = folder / "base.db"
        url = databases.copy_file(options.database, file)
        if options.threads:
            databases.generate_threads(url, options.threads)

        @cache
        def postgres() -> PostgresCluster:
            programs = find_programs() or sys.exit("PostgreSQL's server is not installed.")
            return stack.enter_context(PostgresCluster(programs))

        parts = {
            "datasette": lambda: against_datasette.measure(file),
            "check": lambda: start_up.measure(file),
            "tenfold": lambda: tenfold.measure(file, postgres(), options.one_in),
            "growth": lambda: growth.measure(folder, postgres()),
            "crowd": lambda: crowd.measure(file, postgres(), options.seconds),
            "downloads": lambda: crowd.measure_downloads(file),
        }
        for part in options.only:
            parts[part]()
    if targets.missed:
        sys.exit(f"Missed: {'; '.join(targets.missed)}")


if __name__ == "__main__":
    main()
